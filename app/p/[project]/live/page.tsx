import { ConnectHarness } from '@/components/live/connect-harness';
import { LiveList } from '@/components/live/live-list';
import { LiveRunView } from '@/components/live/live-run-view';
import { Page } from '@/components/ui/page';
import { listProjectTokens } from '@/lib/server/accounts';
import { getLiveRun, listLiveRuns } from '@/lib/server/imports';
import { load } from '@/lib/server/platform/http/load';
import { projectPage } from '../../../props';

export const metadata = { title: 'Live' };

export default projectPage(async ({ project, query }) => {
  const id = query.run;
  if (id) {
    const live = await load(getLiveRun, { project, id, catchUp: false });
    return <LiveRunView key={id} project={project} initial={live} />;
  }
  const open = { project, state: 'open', limit: 50 } as const;
  const closed = { project, state: 'closed', limit: 10 } as const;
  const [openRuns, closedRuns, tokens] = await Promise.all([
    load(listLiveRuns, { ...open, catchUp: false }),
    load(listLiveRuns, closed),
    load(listProjectTokens, { project }),
  ]);
  return (
    <Page
      title="Live"
      description={`Runs as they happen, each with the step that the lifecycle method suspects. A run that sends nothing for ${openRuns.silenceMinutes} minutes is closed as unknown, and opens again if more arrives.`}
    >
      <LiveList {...open} initial={openRuns} />
      <LiveList {...closed} initial={closedRuns} />
      <ConnectHarness project={project} items={tokens.items} />
    </Page>
  );
});
