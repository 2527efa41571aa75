import type { Dashboard } from '@/lib/core/api/dashboard';
import type { Staffing } from '@/lib/core/dashboard/obstacles';
import { can, type Permission } from '@/lib/core/protocol/permissions';
import {
  blindSql,
  closedRuns,
  HELD_BACK,
  OPEN_RUNS,
  RUNS,
  UNFILTERED,
  visibleRuns,
  type Viewer,
} from '../labels/visibility';
import { Prisma } from '../platform/db';

/**
 * The most members that any queued run needs besides its imported labels, or null if none is queued.
 * Members' own reviews are not counted, so this tells a blind viewer nothing of them.
 */
async function mostMembersNeeded({ db, project }: Viewer): Promise<number | null> {
  const [row] = await db.$queryRaw<{ needed: number | null }[]>`
    SELECT max(r."reviewsWanted" - (SELECT count(*) FROM ${UNFILTERED.whoReviewed} v
      WHERE v."runId" = r.id AND v.kind = 'standard' AND v."userId" IS NULL))::int AS needed
    FROM ${OPEN_RUNS} r WHERE r."projectId" = ${project.id} AND ${HANDED_OUT}`;
  return row?.needed ?? null;
}

export async function loadStaffing(viewer: Viewer): Promise<Omit<Staffing, 'reviewing'>> {
  const { db, project } = viewer;
  const members = await db.member.findMany({ where: { projectId: project.id } });
  const who = (...permissions: Permission[]) =>
    members
      .filter(({ roles }) => permissions.every((permission) => can(roles, permission)))
      .map(({ userId }) => userId);
  const annotators = who('review');
  const adjudicators = who('adjudicate');
  // Once a run's labels have been in view of leads and adjudicators, none of them may review it.
  const labelReaders = who('review', 'readLabels');

  const [row] = await db.$queryRaw<Pick<Staffing, 'unreviewable' | 'unrulable'>[]>`
    SELECT (
      SELECT count(*)::int FROM (
        SELECT 1 FROM ${visibleRuns(viewer)} r
        LEFT JOIN (SELECT "runId", "userId" FROM ${UNFILTERED.whoReviewed} v WHERE "projectId" = ${project.id}
          UNION ALL SELECT "runId", "userId" FROM "Exposure"
          UNION ALL SELECT "runId", "userId" FROM "Assignment"
            WHERE "projectId" = ${project.id} AND state = 'skipped') ruledOut
          ON ruledOut."runId" = r.id AND ruledOut."userId" = ANY(${annotators}::text[])
            AND NOT (r."labelsShown" AND ruledOut."userId" = ANY(${labelReaders}::text[]))
        WHERE ${HANDED_OUT}
          AND (r.state = 'open' OR (r.state = 'disputed' AND r."extraWanted" > 0))
        GROUP BY r.id, r."labelsShown", r.state, r."reviewsWanted", r."reviewsIn", r."extraWanted"
        HAVING ${MISSING} > ${annotators.length}::int - count(DISTINCT ruledOut."userId")
          - CASE WHEN r."labelsShown" THEN ${labelReaders.length}::int ELSE 0 END) stuck
    ) AS unreviewable, (
      SELECT count(*)::int FROM (
        SELECT 1 FROM ${visibleRuns(viewer)} r LEFT JOIN ${UNFILTERED.whoReviewed} v ON v."runId" = r.id
        WHERE r.state = 'disputed'
        GROUP BY r.id
        HAVING count(*) FILTER (WHERE v."userId" = ANY(${adjudicators}::text[])) = ${adjudicators.length}::int
          AND NOT (${project.policy.consensus}::boolean AND count(*) FILTER (
            WHERE v."userId" = ANY(${who('read')}::text[])) > 0)) stuck
    ) AS unrulable`;
  return {
    annotators: annotators.length,
    adjudicators: adjudicators.length,
    membersNeeded: await mostMembersNeeded(viewer),
    unreviewable: 0,
    unrulable: 0,
    ...row,
  };
}

/** Precedents and calibration runs are never handed out as blind work. */
const HANDED_OUT = Prisma.sql`(NOT r."everPinned" AND r.purpose IN ('corpus', 'control'))`;

/** The reviews that a run is waiting for. */
const MISSING = Prisma.sql`CASE
  WHEN r.state = 'open' THEN r."reviewsWanted" - r."reviewsIn"
  WHEN r.state = 'disputed' AND r."extraWanted" > 0 THEN greatest(0, r."extraWanted" - (
    SELECT count(*) FROM ${UNFILTERED.whoReviewed} v WHERE "runId" = r.id AND kind = 'extra'))
  ELSE 0 END`;

export interface Workload {
  reviewsLeft: number;
  /** Disputes still to come from open runs, at the rate in the runs that members have reviewed. */
  disputesExpected: number;
  oldestDisputeDays: number | null;
}

export async function loadWorkload(viewer: Viewer): Promise<Workload> {
  // A run that the viewer is blind to counts as wholly unreviewed, whatever has come in.
  const [row] = await viewer.db.$queryRaw<Workload[]>`
    WITH seen AS (
      SELECT coalesce(sum(${MISSING}) FILTER (WHERE ${HANDED_OUT}), 0) AS reviews,
        count(*) FILTER (WHERE r.state = 'open' AND r."reviewsWanted" > 1 AND ${HANDED_OUT}) AS pending,
        avg((r.state <> 'agreed')::int) FILTER (WHERE r.state IN ('agreed', 'disputed', 'ruled')
          AND r."reviewsIn" > 1 AND byMember."runId" IS NOT NULL) AS rate,
        min(coalesce(r."disputedAt", r."closedAt")) FILTER (WHERE r.state = 'disputed') AS oldest
      FROM ${visibleRuns(viewer)} r
      LEFT JOIN (SELECT DISTINCT "runId" FROM ${UNFILTERED.whoReviewed} v
        WHERE "projectId" = ${viewer.project.id} AND "userId" IS NOT NULL AND kind = 'standard'
      ) byMember ON byMember."runId" = r.id),
    unseen AS (
      SELECT coalesce(sum(r."reviewsWanted"), 0) AS reviews,
        count(*) FILTER (WHERE r."reviewsWanted" > 1) AS pending
      FROM ${RUNS} r WHERE r."projectId" = ${viewer.project.id} AND ${blindSql(viewer)}
        AND NOT ${HELD_BACK} AND r."exclusionReason" IS NULL AND ${HANDED_OUT})
    SELECT (seen.reviews + unseen.reviews)::int AS "reviewsLeft",
      round(coalesce(rate, 0) * (seen.pending + unseen.pending))::int AS "disputesExpected",
      date_part('day', ${new Date()}::timestamptz - oldest)::int AS "oldestDisputeDays"
    FROM seen, unseen`;
  return row ?? { reviewsLeft: 0, disputesExpected: 0, oldestDisputeDays: null };
}

export function loadDisputeReasons(viewer: Viewer): Promise<Dashboard['backlog']['reasons']> {
  return viewer.db.$queryRaw`
    SELECT reason, count(*)::int FROM ${closedRuns(viewer)} r, unnest(r."disputeReasons") reason
    WHERE r.state = 'disputed' GROUP BY reason ORDER BY 2 DESC, reason`;
}
