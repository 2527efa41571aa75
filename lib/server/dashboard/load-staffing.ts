import type { Staffing } from '@/lib/core/dashboard/obstacles';
import { can, type Permission } from '@/lib/core/protocol/permissions';
import { visibleSql, type Viewer } from '../labels/visibility';
import { HANDED_OUT, MISSING } from './load-workload';

/**
 * The most members that a run in the queue needs, since an imported label is a review. Null when
 * none is queued. Members' own reviews are not read, so it tells a blind viewer nothing of them.
 */
async function mostMembersNeeded({ db, project }: Viewer): Promise<number | null> {
  const [row] = await db.$queryRaw<{ needed: number | null }[]>`
    SELECT max(r."reviewsWanted" - (SELECT count(*) FROM "Review" v
      WHERE v."runId" = r.id AND v.kind = 'standard' AND v."userId" IS NULL))::int AS needed
    FROM "Run" r WHERE r."projectId" = ${project.id} AND r.state = 'open' AND ${HANDED_OUT}`;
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
  const sighted = who('review', 'readLabels');

  const [row] = await db.$queryRaw<Pick<Staffing, 'unreviewable' | 'unrulable'>[]>`
    SELECT (
      SELECT count(*)::int FROM (
        SELECT 1 FROM "Run" r
        LEFT JOIN (SELECT "runId", "userId" FROM "Review" WHERE "projectId" = ${project.id}
          UNION ALL SELECT "runId", "userId" FROM "Exposure"
          UNION ALL SELECT "runId", "userId" FROM "Assignment"
            WHERE "projectId" = ${project.id} AND state = 'skipped') spent
          ON spent."runId" = r.id AND spent."userId" = ANY(${annotators}::text[])
            AND NOT (r."labelsShown" AND spent."userId" = ANY(${sighted}::text[]))
        WHERE ${visibleSql(viewer)} AND ${HANDED_OUT}
          AND (r.state = 'open' OR (r.state = 'disputed' AND r."extraWanted" > 0))
        GROUP BY r.id
        HAVING ${MISSING} > ${annotators.length}::int - count(DISTINCT spent."userId")
          - CASE WHEN r."labelsShown" THEN ${sighted.length}::int ELSE 0 END) stuck
    ) AS unreviewable, (
      SELECT count(*)::int FROM (
        SELECT 1 FROM "Run" r LEFT JOIN "Review" v ON v."runId" = r.id
        WHERE ${visibleSql(viewer)} AND r.state = 'disputed'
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
