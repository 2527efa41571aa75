import { heavyPage } from '@/app/heavy-page';
import { SharesPage } from '@/components/insights/shares-page';
import { runFilterSchema } from '@/lib/core/api/run-table';
import { can } from '@/lib/core/protocol/permissions';
import { getSampleTurn, getShares } from '@/lib/server/insights';
import { load } from '@/lib/server/platform/http/load';
import { getProject } from '@/lib/server/projects';
import { queryPage } from '../../../../props';

export const metadata = { title: 'Shares' };

const querySchema = getShares.contract.input.omit({ filter: true }).extend(runFilterSchema.shape);

const page = queryPage(querySchema, async ({ project, method, within, ...filter }) => {
  const [shares, { turn }, { roles, exploratory }] = await Promise.all([
    load(getShares, { project, method, within, filter }),
    load(getSampleTurn, { project }),
    load(getProject, { project }),
  ]);
  const mayDraw = can(roles, 'manage');
  return <SharesPage {...shares} {...{ project, filter, within, turn, exploratory, mayDraw }} />;
});

export default heavyPage(page);
