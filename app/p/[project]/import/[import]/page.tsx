import type { ReactNode } from 'react';
import { readAddress, type ProjectProps } from '@/app/props';
import { ImportPage } from '@/components/imports/import-page';
import { getImport, listImportFiles } from '@/lib/server/imports';
import { load } from '@/lib/server/platform/http/load';

export const metadata = { title: 'Import' };

export default async function OneImportRoute(props: ProjectProps<'import'>): Promise<ReactNode> {
  const { query, ...on } = await readAddress(props);
  const cursor = query.cursor;
  const [view, files] = await Promise.all([
    load(getImport, on),
    load(listImportFiles, { ...on, cursor, limit: 100 }),
  ]);
  return <ImportPage project={on.project} view={view} files={files} />;
}
