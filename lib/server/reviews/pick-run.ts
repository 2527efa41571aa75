import { can } from '@/lib/core/protocol/permissions';
import { FIRST_ORDINARY_PLACE } from '@/lib/core/protocol/queue';
import { requireUser, type ProjectContext } from '../platform/context';
import { Prisma, type Row } from '../platform/db';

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

/** How far down the queue a claim looks for the partner that the caller has had least. */
const WINDOW = 24;
/** How many of the caller's latest assignments that count goes back over. */
const MEMORY = 40;

/** The head of the queue: disputes, then started runs, each with the least familiar partner first. */
async function candidates(ctx: ProjectContext): Promise<number[]> {
  const userId = requireUser(ctx).id;
  const rows = await ctx.db.$queryRaw<{ id: number }[]>`
    WITH head AS MATERIALIZED (
      SELECT r.id, r."queueOrder" FROM "Run" r WHERE r."openSlots" > 0 AND ${offerableSql(ctx)}
      ORDER BY r."queueOrder" LIMIT ${WINDOW}),
    partners AS MATERIALIZED (
      SELECT other."userId", count(*) AS times FROM "Assignment" other
      WHERE other."runId" = ANY(ARRAY(
          SELECT "runId" FROM "Assignment"
          WHERE "projectId" = ${ctx.project.id} AND "userId" = ${userId}
          ORDER BY id DESC LIMIT ${MEMORY}))
        AND other.state IN ('active', 'submitted')
      GROUP BY 1)
    SELECT id FROM head
    ORDER BY "queueOrder" >= ${FIRST_ORDINARY_PLACE}::int, "queueOrder" >= 0,
      (SELECT coalesce(sum(times), 0) FROM "Assignment" a JOIN partners USING ("userId")
        WHERE a."runId" = head.id AND a.state IN ('active', 'submitted')),
      "queueOrder"`;
  return rows.map((row) => row.id);
}

/** Locks and returns the caller's next run from the queue. */
export async function pickRun(ctx: ProjectContext): Promise<Row.Run | null> {
  const { db } = ctx;
  for (let ids = await candidates(ctx); ids.length > 0; ids = await candidates(ctx)) {
    let [run] = await db.$queryRaw<Row.Run[]>`
      SELECT * FROM "Run" WHERE id = ANY(${ids}::int[]) AND "openSlots" > 0
      ORDER BY array_position(${ids}::int[], id) LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED`;
    // Others hold every candidate for the moment. Waiting beats calling the queue empty.
    if (!run) {
      [run] = await db.$queryRaw<Row.Run[]>`
        SELECT * FROM "Run" WHERE id = ANY(${ids}::int[]) AND "openSlots" > 0
        ORDER BY id LIMIT 1 FOR NO KEY UPDATE`;
    }
    if (run) return run;
  }
  return null;
}
