import { heavyPage } from '@/app/heavy-page';
import { ModePage } from '@/components/insights/mode-page';
import { getMode as contract } from '@/lib/core/api/modes';
import { can } from '@/lib/core/protocol/permissions';
import { getMode } from '@/lib/server/insights';
import { load } from '@/lib/server/platform/http/load';
import { getProject } from '@/lib/server/projects';
import { queryPage } from '../../../../../props';

export const metadata = { title: 'Failure mode' };

const page = queryPage(contract.input, async (query) => {
  const { project, modeId, cursor: _cursor, ...filter } = query;
  const [detail, { roles }] = await Promise.all([
    load(getMode, query),
    load(getProject, { project }),
  ]);
  const isLead = can(roles, 'manage');
  return (
    <ModePage
      key={modeId}
      {...{ project, filter, detail, isLead }}
      outcome={detail.coverage.outcome}
    />
  );
});

export default heavyPage(page);
