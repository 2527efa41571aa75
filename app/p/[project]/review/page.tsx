import { FreshVisit, ReviewWorkspace } from '@/components/review/review-workspace';
import { load } from '@/lib/server/platform/http/load';
import { getAssignment, getQueue } from '@/lib/server/reviews';
import { projectPage, stepParam } from '../../../props';

export const metadata = { title: 'Review' };

export default projectPage(async ({ project, query }) => {
  const around = stepParam(query.step);
  const { assignment } = await load(getAssignment, { project, run: query.run, around });
  const empty = assignment ? null : (await load(getQueue, { project })).empty;
  // A new key on every visit: the workspace holds its own state from then on.
  const visit = crypto.randomUUID();
  return (
    <FreshVisit key={visit} visit={visit}>
      <ReviewWorkspace project={project} first={{ assignment, empty }} />
    </FreshVisit>
  );
});
