import type { ReactNode } from 'react';
import { readQuery, type ProjectProps } from '@/app/props';
import { DashboardView } from '@/components/dashboard/dashboard-view';
import { getDashboard } from '@/lib/server/agreement';
import { load } from '@/lib/server/platform/http/load';
import { getProject } from '@/lib/server/projects';

export const metadata = { title: 'Dashboard' };

export default async function DashboardPage(props: ProjectProps): Promise<ReactNode> {
  const { project, ...filter } = await readQuery(getDashboard.contract.input, props);
  const { roles } = await load(getProject, { project });
  const dashboard = await load(getDashboard, { project, ...filter });
  return <DashboardView project={project} dashboard={dashboard} filter={filter} roles={roles} />;
}
