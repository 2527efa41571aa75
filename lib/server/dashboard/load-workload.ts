import type { Dashboard } from '@/lib/core/api/dashboard';
import { blindSql, closedSql, HELD_BACK, visibleSql, type Viewer } from '../labels/visibility';
import { Prisma } from '../platform/db';

/** Precedents and calibration runs are never handed out as blind work. */
export const HANDED_OUT = Prisma.sql`(NOT r."everPinned" AND r.purpose IN ('corpus', 'control'))`;

/** The reviews that a run is waiting for. */
export const MISSING = Prisma.sql`CASE
  WHEN r.state = 'open' THEN r."reviewsWanted" - r."reviewsIn"
  WHEN r.state = 'disputed' AND r."extraWanted" > 0 THEN greatest(0, r."extraWanted" - (
    SELECT count(*) FROM "Review" WHERE "runId" = r.id AND kind = 'extra'))
  ELSE 0 END`;

export interface Workload {
  reviewsLeft: number;
  /** Disputes still to come from open runs, at the rate seen so far. */
  disputesExpected: number;
  oldestDisputeDays: number | null;
}

export async function loadWorkload(viewer: Viewer): Promise<Workload> {
  // A run that the viewer is blind to counts as wholly unreviewed, whatever has come in.
  const [row] = await viewer.db.$queryRaw<Workload[]>`
    WITH seen AS (
      SELECT coalesce(sum(${MISSING}) FILTER (WHERE ${HANDED_OUT}), 0) AS reviews,
        count(*) FILTER (WHERE r.state = 'open' AND r."reviewsWanted" > 1 AND ${HANDED_OUT}) AS pending,
        avg((r.state <> 'agreed')::int)
          FILTER (WHERE r.state IN ('agreed', 'disputed', 'ruled') AND r."reviewsIn" > 1) AS rate,
        min(r."closedAt") FILTER (WHERE r.state = 'disputed') AS oldest
      FROM "Run" r WHERE ${visibleSql(viewer)}),
    unseen AS (
      SELECT coalesce(sum(r."reviewsWanted"), 0) AS reviews,
        count(*) FILTER (WHERE r."reviewsWanted" > 1) AS pending
      FROM "Run" r WHERE r."projectId" = ${viewer.project.id} AND ${blindSql(viewer)}
        AND NOT ${HELD_BACK} AND r."exclusionReason" IS NULL AND ${HANDED_OUT})
    SELECT (seen.reviews + unseen.reviews)::int AS "reviewsLeft",
      round(coalesce(rate, 0) * (seen.pending + unseen.pending))::int AS "disputesExpected",
      date_part('day', now() - oldest)::int AS "oldestDisputeDays"
    FROM seen, unseen`;
  return row ?? { reviewsLeft: 0, disputesExpected: 0, oldestDisputeDays: null };
}

export function loadDisputeReasons(viewer: Viewer): Promise<Dashboard['backlog']['reasons']> {
  return viewer.db.$queryRaw`
    SELECT reason, count(*)::int FROM "Run" r, unnest(r."disputeReasons") reason
    WHERE r.state = 'disputed' AND ${closedSql(viewer)} GROUP BY reason ORDER BY 2 DESC, reason`;
}
