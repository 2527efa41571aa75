import { People } from '@/components/projects/people';
import { listMembers } from '@/lib/server/accounts';
import { load } from '@/lib/server/platform/http/load';
import { projectPage } from '../../../props';

export const metadata = { title: 'People' };

export default projectPage(async ({ project }) => {
  return <People project={project} members={await load(listMembers, { project })} />;
});
