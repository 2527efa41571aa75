import { heavyPage } from '@/app/heavy-page';
import { DashboardView } from '@/components/dashboard/dashboard-view';
import { can } from '@/lib/core/protocol/permissions';
import { getDashboard } from '@/lib/server/agreement';
import { load } from '@/lib/server/platform/http/load';
import { getProject } from '@/lib/server/projects';
import { listSkips } from '@/lib/server/reviews';
import { queryPage } from '../../../props';

export const metadata = { title: 'Dashboard' };

const page = queryPage(getDashboard.contract.input, async ({ project, ...filter }) => {
  const { roles } = await load(getProject, { project });
  const dashboard = await load(getDashboard, { project, ...filter });
  const skips = can(roles, 'manage') ? await load(listSkips, { project }) : undefined;
  return <DashboardView {...{ project, dashboard, filter, roles, skips }} />;
});

export default heavyPage(page);
