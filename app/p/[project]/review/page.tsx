import type { ReactNode } from 'react';
import { readAddress } from '@/app/props';
import { FreshVisit, ReviewWorkspace } from '@/components/review/review-workspace';
import { load } from '@/lib/server/platform/http/load';
import { getAssignment, getQueue } from '@/lib/server/reviews';
import { stepParam, type ProjectProps } from '../../../props';

export const metadata = { title: 'Review' };

export default async function ReviewPage(props: ProjectProps): Promise<ReactNode> {
  const { project, query } = await readAddress(props);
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
}
