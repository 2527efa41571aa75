import type { ReactNode } from 'react';
import { first, type ProjectProps } from '@/app/props';
import { ImportsPage } from '@/components/imports/imports-page';
import { listImports } from '@/lib/server/imports';
import { load } from '@/lib/server/platform/http/load';

export const metadata = { title: 'Import' };

export default async function ImportRoute({
  params,
  searchParams,
}: ProjectProps): Promise<ReactNode> {
  const { project } = await params;
  const imports = await load(listImports, {
    project,
    cursor: first((await searchParams).cursor),
    limit: 20,
  });
  return <ImportsPage project={project} imports={imports} />;
}
