import { PERMISSIONS } from '@/lib/core/protocol/permissions';
import type { Project } from '../platform/context';
import { Prisma, type Row } from '../platform/db';
import { UNFILTERED } from './visibility';

const holds = (roles: readonly string[]): Prisma.Sql =>
  Prisma.sql`m.roles::text[] && ${[...roles]}::text[]`;

/** The members who may rule on the run, alone or by consensus. */
function rulersSql({ id, policy }: Project): Prisma.Sql {
  return Prisma.sql`SELECT 1 FROM "Member" m WHERE m."projectId" = ${id} AND CASE
    WHEN EXISTS (SELECT 1 FROM ${UNFILTERED.whoReviewed} v
      WHERE v."runId" = r.id AND v."userId" = m."userId")
      THEN ${policy.consensus}::boolean AND ${holds([...PERMISSIONS.review, ...PERMISSIONS.adjudicate])}
    ELSE ${holds(PERMISSIONS.adjudicate)} END`;
}

/** No member could rule on the run if it were disputed. */
export function nobodyToRuleSql(project: Project): Prisma.Sql {
  return Prisma.sql`NOT EXISTS (${rulersSql(project)})`;
}

/** No other member could confirm this person's proposed ruling on the run. */
export function nobodyToConfirmSql(project: Project, userId: string): Prisma.Sql {
  return Prisma.sql`NOT EXISTS (${rulersSql(project)} AND m."userId" <> ${userId})`;
}

/** Tells an earlier ruling from a proposal that was replaced, since both are `superseded`. */
export function everStood(ruling: Row.Ruling, reviews: Row.Review[]): boolean {
  const { userId, confirmedBy, unconfirmed, createdAt } = ruling;
  if (userId === null || confirmedBy !== null || unconfirmed) return true;
  return !reviews.some((review) => review.userId === userId && review.submittedAt <= createdAt);
}
