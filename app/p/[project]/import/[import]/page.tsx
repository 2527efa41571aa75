import { ImportPage } from '@/components/imports/import-page';
import { getImport, listImportFiles } from '@/lib/server/imports';
import { load } from '@/lib/server/platform/http/load';
import { projectPage } from '../../../../props';

export const metadata = { title: 'Import' };

export default projectPage<'import'>(async ({ query, ...on }) => {
  const cursor = query.cursor;
  const [view, files] = await Promise.all([
    load(getImport, on),
    load(listImportFiles, { ...on, cursor, limit: 100 }),
  ]);
  return <ImportPage project={on.project} view={view} files={files} />;
});
