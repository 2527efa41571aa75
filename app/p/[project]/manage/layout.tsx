import { notFound } from 'next/navigation';
import type { ReactNode } from 'react';
import { ManageNav } from '@/components/shell/navigation';
import { can } from '@/lib/core/protocol/permissions';
import { load } from '@/lib/server/platform/http/load';
import { getProject } from '@/lib/server/projects';
import type { ProjectProps } from '../../../props';

export default async function ManageLayout({
  params,
  children,
}: Pick<ProjectProps, 'params'> & { children: ReactNode }): Promise<ReactNode> {
  const { slug, roles } = await load(getProject, await params);
  if (!can(roles, 'manage')) notFound();
  return (
    <div className="mx-auto flex max-w-7xl items-start">
      <ManageNav project={slug} />
      <div className="min-w-0 flex-1">{children}</div>
    </div>
  );
}
