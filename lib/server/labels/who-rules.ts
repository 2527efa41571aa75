import { PERMISSIONS } from '@/lib/core/protocol/permissions';
import type { Project } from '../platform/context';
import { Prisma, type Row } from '../platform/db';

const holds = (roles: readonly string[]): Prisma.Sql =>
  Prisma.sql`m.roles::text[] && ${[...roles]}::text[]`;

/** On "Run" r: the members who may rule on it, alone or by consensus. */
function rulersSql({ id, policy }: Project): Prisma.Sql {
  return Prisma.sql`SELECT 1 FROM "Member" m WHERE m."projectId" = ${id} AND CASE
    WHEN EXISTS (SELECT 1 FROM "Review" v WHERE v."runId" = r.id AND v."userId" = m."userId")
      THEN ${policy.consensus}::boolean AND ${holds([...PERMISSIONS.review, ...PERMISSIONS.adjudicate])}
    ELSE ${holds(PERMISSIONS.adjudicate)} END`;
}

/** On "Run" r: if it were disputed, it would wait for a change of members or of policy. */
export function nobodyToRuleSql(project: Project): Prisma.Sql {
  return Prisma.sql`NOT EXISTS (${rulersSql(project)})`;
}

/** On "Run" r: no other member could confirm this person's proposal. */
export function nobodyToConfirmSql(project: Project, userId: string): Prisma.Sql {
  return Prisma.sql`NOT EXISTS (${rulersSql(project)} AND m."userId" <> ${userId})`;
}

/** Tells an earlier ruling from a proposal that was replaced, since both are `superseded`. */
export function everStood(ruling: Row.Ruling, reviews: Row.Review[]): boolean {
  const { userId, confirmedBy, unconfirmed, createdAt } = ruling;
  if (userId === null || confirmedBy !== null || unconfirmed) return true;
  return !reviews.some((review) => review.userId === userId && review.submittedAt <= createdAt);
}
