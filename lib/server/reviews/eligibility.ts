import { can } from '@/lib/core/protocol/permissions';
import { requireUser, type ProjectContext } from '../platform/context';
import { Prisma } from '../platform/db';

/** On "Run" r: the caller cannot have seen any of its labels, so their review would be blind. */
export function unseenSql(ctx: ProjectContext): Prisma.Sql {
  const shown = can(ctx.roles, 'readLabels') ? Prisma.sql`r."labelsShown"` : Prisma.sql`FALSE`;
  return Prisma.sql`(NOT ${shown} AND NOT r."everPinned" AND NOT EXISTS (
    SELECT 1 FROM "Exposure" e WHERE e."runId" = r.id AND e."userId" = ${requireUser(ctx).id}))`;
}

/** On "Run" r: it may be offered to the caller. A run whose lease ran out may be offered again. */
export function offerableSql(ctx: ProjectContext): Prisma.Sql {
  const userId = requireUser(ctx).id;
  return Prisma.sql`(r."projectId" = ${ctx.project.id} AND ${unseenSql(ctx)}
    AND NOT EXISTS (SELECT 1 FROM "Assignment" a
      WHERE a."runId" = r.id AND a."userId" = ${userId} AND a.state <> 'expired')
    AND NOT EXISTS (SELECT 1 FROM "Review" v WHERE v."runId" = r.id AND v."userId" = ${userId}))`;
}
