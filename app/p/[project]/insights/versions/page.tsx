import { heavyPage } from '@/app/heavy-page';
import { HiddenFromModes } from '@/components/insights/mode-parts';
import { VersionsView } from '@/components/insights/versions-view';
import { getVersions as contract } from '@/lib/core/api/task-insights';
import { getVersions, listModes } from '@/lib/server/insights';
import { load } from '@/lib/server/platform/http/load';
import { queryPage } from '../../../../props';

export const metadata = { title: 'Versions' };

const page = queryPage(contract.input.omit({ limit: true }), async (query) => {
  const { project, cursor, kind, by: _by, before: _before, after: _after, ...filter } = query;
  const reply = await load(getVersions, query);
  const { mode: _mode, counted: _counted, ...ofModes } = filter;
  const modes = reply.compared?.leftOut.ofModes
    ? await load(listModes, { project, ...ofModes })
    : null;
  return (
    <VersionsView {...{ project, filter, cursor, kind, reply }}>
      {modes && <HiddenFromModes project={project} filter={ofModes} coverage={modes.coverage} />}
    </VersionsView>
  );
});

export default heavyPage(page);
