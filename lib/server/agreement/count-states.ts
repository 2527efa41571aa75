import type { Coverage } from '@/lib/core/agreement/report';
import type { RunState } from '@/lib/core/protocol/run-state';
import {
  comparedReviews,
  comparedSql,
  countBlindRuns,
  HELD_BACK,
  visibleRuns,
  type Viewer,
} from '../labels/visibility';

/** What the agreement figures cover, and which runs they leave out and why. */
export async function loadCoverage(viewer: Viewer): Promise<Coverage> {
  const [rows, hiddenRuns, heldBack] = await Promise.all([
    viewer.db.$queryRaw<{ state: RunState; paired: boolean; count: number }[]>`
      SELECT r.state::text, count(*)::int,
        CASE WHEN r."closedAt" IS NOT NULL AND r."reviewsIn" > 1 THEN TRUE
          WHEN ${comparedSql(viewer)} THEN (SELECT count(*) > 1 FROM ${comparedReviews(viewer)} v
            WHERE v."runId" = r.id AND v.origin <> 'model')
          ELSE FALSE END AS paired
      FROM ${visibleRuns(viewer)} r GROUP BY 1, 3`,
    countBlindRuns(viewer),
    countBlindRuns(viewer, HELD_BACK),
  ]);
  const count = (from: typeof rows, ...states: RunState[]): number =>
    from.reduce((sum, row) => sum + (states.includes(row.state) ? row.count : 0), 0);
  const unpaired = rows.filter((row) => !row.paired);
  return {
    agreed: count(rows, 'agreed'),
    ruled: count(rows, 'ruled'),
    single: count(rows, 'single'),
    unqueued: count(rows, 'unqueued'),
    awaitingAdjudication: count(rows, 'disputed'),
    awaitingReview: count(rows, 'open'),
    hiddenRuns,
    heldBack,
    reopenedWithPairs: count(rows, 'open') - count(unpaired, 'open'),
    withoutPair: {
      awaitingReview: count(unpaired, 'open'),
      oneReview: count(unpaired, 'single', 'agreed', 'disputed', 'ruled'),
      unqueued: count(unpaired, 'unqueued'),
      excluded: count(unpaired, 'excluded'),
    },
  };
}
