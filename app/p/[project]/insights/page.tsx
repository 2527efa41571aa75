import { heavyPage } from '@/app/heavy-page';
import { ModeListView } from '@/components/insights/mode-list';
import { ModelModesCard } from '@/components/insights/model-modes';
import { listModes as contract } from '@/lib/core/api/modes';
import { can } from '@/lib/core/protocol/permissions';
import { getModelModes, listModes } from '@/lib/server/insights';
import { load } from '@/lib/server/platform/http/load';
import { getProject } from '@/lib/server/projects';
import { queryPage } from '../../../props';

export const metadata = { title: 'Failure modes' };

const page = queryPage(contract.input, async (query) => {
  const { project, ...filter } = query;
  const isLead = can((await load(getProject, { project })).roles, 'manage');
  // The job is read first, so that the modes of one that shows as finished are all there.
  const status = isLead && (await load(getModelModes, { project }));
  const list = await load(listModes, query);
  return (
    <>
      <ModeListView {...{ project, filter, list, isLead }} outcome={list.coverage.outcome} />
      {status && list.coverage.failed > 0 && <ModelModesCard project={project} status={status} />}
    </>
  );
});

export default heavyPage(page);
