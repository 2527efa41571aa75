import type { ReactNode } from 'react';
import { first, type ProjectProps } from '@/app/props';
import { ImportPage } from '@/components/imports/import-page';
import { getImport, listImportFiles } from '@/lib/server/imports';
import { load } from '@/lib/server/platform/http/load';

export const metadata = { title: 'Import' };

export default async function OneImportRoute({
  params,
  searchParams,
}: ProjectProps<'import'>): Promise<ReactNode> {
  const on = await params;
  const cursor = first((await searchParams).cursor);
  const [view, files] = await Promise.all([
    load(getImport, on),
    load(listImportFiles, { ...on, cursor, limit: 100 }),
  ]);
  return <ImportPage project={on.project} view={view} files={files} />;
}
