import { GuidelinePage } from '@/components/guideline/guideline-page';
import { can } from '@/lib/core/protocol/permissions';
import { load } from '@/lib/server/platform/http/load';
import { getGuideline, getProject } from '@/lib/server/projects';
import { projectPage } from '../../../props';

export const metadata = { title: 'Guideline' };

export default projectPage(async ({ project, query }) => {
  const version = query.version;
  const [view, { roles }] = await Promise.all([
    load(getGuideline, { project, version: version ? Number(version) : undefined }),
    load(getProject, { project }),
  ]);
  return <GuidelinePage project={project} view={view} mayEdit={can(roles, 'manage')} />;
});
