import { can } from '@/lib/core/protocol/permissions';
import { FIRST_ORDINARY_PLACE } from '@/lib/core/protocol/queue';
import { OTHER_READINGS } from '../labels/superseded';
import { exposedSql, reviewedSql, RUN_ROW, RUNS, type RunRow } from '../labels/visibility';
import { requireUser, type ProjectContext } from '../platform/context';
import { Prisma } from '../platform/db';
import { mayLosePlacesSql } from '../projects/policy';

/** The caller cannot have seen any label on any reading of the run, so their review would be blind. */
export function unseenSql(ctx: ProjectContext): Prisma.Sql {
  const shown = can(ctx.roles, 'readLabels') ? Prisma.sql`r."labelsShown"` : Prisma.sql`FALSE`;
  const seen = Prisma.sql`(${shown} OR r."everPinned" OR ${exposedSql(ctx)})`;
  // A run's reviewers are shown each other's comments and its ruling.
  return Prisma.sql`(NOT ${seen} AND r.id NOT IN (
    SELECT link.other FROM ${OTHER_READINGS} link JOIN ${RUNS} r ON r.id = link."runId"
    WHERE r."projectId" = ${ctx.project.id} AND (${seen} OR (r."labelsShown" AND ${reviewedSql(ctx)}))))`;
}

/** The run may be offered to the caller. A run whose lease ran out may be offered again. */
export function offerableSql(ctx: ProjectContext): Prisma.Sql {
  const userId = requireUser(ctx).id;
  // Postgres would make two NOT EXISTS into joins. For a member who is newer than its statistics, it
  // would then compare each run with all of their work: 40 ms a claim after 1,200 reviews.
  return Prisma.sql`(r."projectId" = ${ctx.project.id} AND ${unseenSql(ctx)}
    AND NOT (${reviewedSql(ctx)} OR EXISTS (SELECT 1 FROM "Assignment" a
      WHERE a."runId" = r.id AND a."userId" = ${userId} AND a.state <> 'expired')))`;
}

function hasPlaceSql(ctx: ProjectContext): Prisma.Sql {
  return Prisma.sql`r."openSlots" > 0 AND NOT ${mayLosePlacesSql(ctx)}`;
}

/** How far down the queue a claim looks for the reviewer that the caller was least often paired with. */
const WINDOW = 24;
/** How many of the caller's latest assignments are counted for that. */
const MEMORY = 40;

/** The head of the queue: disputes, then started runs, each with the least familiar partner first. */
async function candidates(ctx: ProjectContext): Promise<number[]> {
  const userId = requireUser(ctx).id;
  const rows = await ctx.db.$queryRaw<{ id: number }[]>`
    WITH head AS MATERIALIZED (
      SELECT r.id, r."queueOrder" FROM ${RUNS} r WHERE ${hasPlaceSql(ctx)} AND ${offerableSql(ctx)}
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
export async function pickRun(ctx: ProjectContext): Promise<RunRow | null> {
  const { db } = ctx;
  for (let ids = await candidates(ctx); ids.length > 0; ids = await candidates(ctx)) {
    const first = async (order: Prisma.Sql, wait: Prisma.Sql): Promise<RunRow | undefined> =>
      (
        await db.$queryRaw<RunRow[]>`
        SELECT ${RUN_ROW} FROM ${RUNS} r WHERE id = ANY(${ids}::int[]) AND ${hasPlaceSql(ctx)}
        ORDER BY ${order} LIMIT 1 FOR NO KEY UPDATE ${wait}`
      )[0];
    // If others have locked every candidate, it waits for one instead of calling the queue empty.
    const run =
      (await first(Prisma.sql`array_position(${ids}::int[], id)`, Prisma.sql`SKIP LOCKED`)) ??
      (await first(Prisma.sql`id`, Prisma.empty));
    if (run) return run;
  }
  return null;
}
