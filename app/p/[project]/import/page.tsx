import type { ReactNode } from 'react';
import { readAddress, type ProjectProps } from '@/app/props';
import { ImportsPage } from '@/components/imports/imports-page';
import { listImports } from '@/lib/server/imports';
import { load } from '@/lib/server/platform/http/load';

export const metadata = { title: 'Import' };

export default async function ImportRoute(props: ProjectProps): Promise<ReactNode> {
  const { project, query } = await readAddress(props);
  const imports = await load(listImports, { project, cursor: query.cursor, limit: 20 });
  return <ImportsPage project={project} imports={imports} />;
}
