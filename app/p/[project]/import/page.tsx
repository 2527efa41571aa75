import { ImportsPage } from '@/components/imports/imports-page';
import { listImports } from '@/lib/server/imports';
import { load } from '@/lib/server/platform/http/load';
import { projectPage } from '../../../props';

export const metadata = { title: 'Import' };

export default projectPage(async ({ project, query }) => {
  const imports = await load(listImports, { project, cursor: query.cursor, limit: 20 });
  return <ImportsPage project={project} imports={imports} />;
});
