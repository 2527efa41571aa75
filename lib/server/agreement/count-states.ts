import type { Coverage } from '@/lib/core/agreement/report';
import { RUN_STATES, type RunState } from '@/lib/core/protocol/run-state';
import {
  COMPARED_REVIEW,
  comparedSql,
  countBlindRuns,
  HELD_BACK,
  visibleSql,
  type Viewer,
} from '../labels/visibility';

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

type Pairing = Pick<Coverage, 'reopenedWithPairs' | 'withoutPair'>;

/** Which of the visible runs give the figures no pair, and why. */
async function countPairing(viewer: Viewer): Promise<Pairing> {
  const rows = await viewer.db.$queryRaw<{ state: RunState; paired: boolean; count: number }[]>`
    SELECT r.state::text, count(*)::int,
      CASE WHEN r."closedAt" IS NOT NULL AND r."reviewsIn" > 1 THEN TRUE
        WHEN ${comparedSql(viewer)} THEN (SELECT count(*) > 1 FROM "Review" v
          WHERE v."runId" = r.id AND v.origin <> 'model' AND ${COMPARED_REVIEW})
        ELSE FALSE END AS paired
    FROM "Run" r WHERE ${visibleSql(viewer)} GROUP BY 1, 3`;
  const runs = (paired: boolean, ...states: RunState[]): number =>
    rows
      .filter((row) => row.paired === paired && states.includes(row.state))
      .reduce((sum, { count }) => sum + count, 0);
  return {
    reopenedWithPairs: runs(true, 'open'),
    withoutPair: {
      awaitingReview: runs(false, 'open'),
      oneReview: runs(false, 'single', 'agreed', 'disputed', 'ruled'),
      unqueued: runs(false, 'unqueued'),
      excluded: runs(false, 'excluded'),
    },
  };
}

export async function loadCoverage(viewer: Viewer): Promise<Coverage> {
  const [states, pairing, hiddenRuns, heldBack] = await Promise.all([
    countStates(viewer),
    countPairing(viewer),
    countBlindRuns(viewer),
    countBlindRuns(viewer, HELD_BACK),
  ]);
  const { agreed, ruled, single, unqueued, disputed, open } = states;
  return {
    agreed,
    ruled,
    single,
    unqueued,
    awaitingAdjudication: disputed,
    awaitingReview: open,
    hiddenRuns,
    heldBack,
    ...pairing,
  };
}
