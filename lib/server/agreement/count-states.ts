import type { Coverage } from '@/lib/core/api/agreement';
import { RUN_STATES, type RunState } from '@/lib/core/protocol/run-state';
import { countBlindRuns, visibleSql, type Viewer } from '../labels/visibility';

/** The runs in each state, of those whose state the viewer may know. */
export async function countStates(viewer: Viewer): Promise<Record<RunState, number>> {
  const rows = await viewer.db.$queryRaw<{ state: RunState; count: number }[]>`
    SELECT r.state::text, count(*)::int FROM "Run" r WHERE ${visibleSql(viewer)} GROUP BY r.state`;
  const counts = RUN_STATES.map((state) => [
    state,
    rows.find((row) => row.state === state)?.count ?? 0,
  ]);
  return Object.fromEntries(counts) as Record<RunState, number>;
}

export async function loadCoverage(viewer: Viewer): Promise<Coverage> {
  const [states, hiddenRuns] = await Promise.all([countStates(viewer), countBlindRuns(viewer)]);
  const { agreed, ruled, single, unqueued, disputed, open } = states;
  return {
    agreed,
    ruled,
    single,
    unqueued,
    awaitingAdjudication: disputed,
    awaitingReview: open,
    hiddenRuns,
  };
}
