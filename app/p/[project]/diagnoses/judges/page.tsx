import { JudgesPage } from '@/components/judges/judges-page';
import { listJudges } from '@/lib/server/diagnosis';
import { load } from '@/lib/server/platform/http/load';
import { projectPage } from '../../../../props';

export const metadata = { title: 'Judges' };

export default projectPage(async ({ project }) => {
  return <JudgesPage project={project} {...await load(listJudges, { project })} />;
});
