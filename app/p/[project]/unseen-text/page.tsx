import { UnseenTextPage } from '@/components/releases/unseen-text';
import { listUnseenText } from '@/lib/server/labels';
import { load } from '@/lib/server/platform/http/load';
import { projectPage } from '../../../props';

export const metadata = { title: 'Unseen text' };

export default projectPage(async ({ project }) => {
  return <UnseenTextPage project={project} {...await load(listUnseenText, { project })} />;
});
