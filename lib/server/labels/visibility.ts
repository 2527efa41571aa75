import { can } from '@/lib/core/protocol/permissions';
import type { ProjectContext } from '../platform/context';
import { Prisma } from '../platform/db';

/*
 * The blindness rule. Every read of a label, or of anything that follows from labels (a run's
 * state, its review count, its final class), is filtered by one of these conditions on "Run" r.
 * They depend only on who has done what, never on what anyone answered.
 */

export type Viewer = Pick<ProjectContext, 'db' | 'project' | 'roles' | 'userId'>;

/** A change of policy closed the run, and no lead has yet chosen to show its labels. */
export const HELD_BACK = Prisma.sql`(r."closedAt" IS NOT NULL AND NOT r."labelsShown")`;

/**
 * The viewer may still review the run, holds a lease on it, or has reviewed it and others have
 * not finished, or its labels are held back; and the viewer has not chosen to see them. A review
 * that became final when the run closed keeps nobody blind if the run is later asked for more.
 */
export function blindSql({ userId, roles }: Viewer): Prisma.Sql {
  // A release is written as the operator, and must not carry labels that are held back.
  if (userId === null) return HELD_BACK;
  const eligible = can(roles, 'review') ? Prisma.sql`NOT r."labelsShown"` : Prisma.sql`FALSE`;
  return Prisma.sql`(
    ((r."closedAt" IS NULL AND (${eligible} OR EXISTS (
        SELECT 1 FROM "Review" own WHERE own."runId" = r.id AND own."userId" = ${userId}
          AND (own."lockedAt" IS NULL OR NOT r."labelsShown"))))
      OR ${HELD_BACK}
      OR EXISTS (SELECT 1 FROM "Assignment" held
        WHERE held."runId" = r.id AND held."userId" = ${userId} AND held.state = 'active'))
    AND NOT EXISTS (SELECT 1 FROM "Exposure" seen
      WHERE seen."runId" = r.id AND seen."userId" = ${userId}))`;
}

/** Runs whose state and review count the viewer may know. */
export function visibleSql(viewer: Viewer): Prisma.Sql {
  if (!can(viewer.roles, 'readLabels')) return Prisma.sql`FALSE`;
  return Prisma.sql`(r."projectId" = ${viewer.project.id} AND NOT ${blindSql(viewer)})`;
}

/**
 * Runs whose labels' content may go into the viewer's tables, figures and exports. Open runs stay
 * out for everyone: a lead who is no annotator today could be one tomorrow.
 */
export function closedSql(viewer: Viewer): Prisma.Sql {
  return Prisma.sql`(r."closedAt" IS NOT NULL AND ${visibleSql(viewer)})`;
}

const SETTLED_ANSWERS = Prisma.sql`(r."closedAt" IS NOT NULL OR r.purpose IN ('training', 'check'))`;

/**
 * `closedSql`, runs that closed once and were then asked for more reviews, and calibration runs.
 * No lead or adjudicator is given any of those to review.
 */
export function comparedSql(viewer: Viewer): Prisma.Sql {
  return Prisma.sql`((${SETTLED_ANSWERS} OR r."labelsShown") AND ${visibleSql(viewer)})`;
}

/** On "Review" v of a compared run: it is not one of those that an open run is still collecting. */
export const COMPARED_REVIEW = Prisma.sql`(v.verdict IS NOT NULL
  AND v.kind IN ('standard', 'extra', 'calibration', 'trusted')
  AND (${SETTLED_ANSWERS} OR v."lockedAt" IS NOT NULL))`;

/** Runs whose ruling an annotator may read: those they have reviewed, once all reviews are in. */
export function reviewedAndClosedSql({ userId }: Viewer): Prisma.Sql {
  return Prisma.sql`(r."closedAt" IS NOT NULL AND EXISTS (
    SELECT 1 FROM "Review" own WHERE own."runId" = r.id AND own."userId" = ${userId}))`;
}

/** Which of these runs meet a condition above. */
export async function runsWhere(
  db: Viewer['db'],
  ids: number[],
  condition: Prisma.Sql,
): Promise<Set<number>> {
  const rows = await db.$queryRaw<{ id: number }[]>`
    SELECT r.id FROM "Run" r WHERE r.id = ANY(${ids}::int[]) AND ${condition}`;
  return new Set(rows.map((row) => row.id));
}

/** How many runs the viewer's aggregates leave out, so that a page can say so. */
export async function countBlindRuns(viewer: Viewer, among = Prisma.sql`TRUE`): Promise<number> {
  const [row] = await viewer.db.$queryRaw<{ count: number }[]>`
    SELECT count(*)::int FROM "Run" r
    WHERE r."projectId" = ${viewer.project.id} AND ${among} AND ${blindSql(viewer)}`;
  return row?.count ?? 0;
}

export async function countHeldBack({ db, project }: Viewer): Promise<number> {
  const [row] = await db.$queryRaw<{ count: number }[]>`
    SELECT count(*)::int FROM "Run" r WHERE r."projectId" = ${project.id} AND ${HELD_BACK}`;
  return row?.count ?? 0;
}
