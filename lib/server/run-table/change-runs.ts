import type { BulkResult, RunScope } from '@/lib/core/api/run-table';
import { Refusal } from '@/lib/core/errors';
import { auditEachRun } from '../audit/audit-each-run';
import { settleRuns } from '../labels/settle-runs';
import { runsWhere, visibleSql } from '../labels/visibility';
import type { ProjectContext } from '../platform/context';
import { Prisma } from '../platform/db';
import { RUNS, scopeSql } from './fields-sql';

interface Change {
  action: string;
  /** On "Run" r: the runs in scope that the change is for. */
  where: Prisma.Sql;
  set: Prisma.RunUpdateManyMutationInput;
  detail?: object;
}

/** Prisma sends each id as a parameter, and Postgres takes only so many. */
const CHUNK = 5000;

/** On "Run" r: it can be asked for this many reviews without losing a dispute or a ruling. */
export function mayAskSql(reviews: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`(r.purpose IN ('corpus', 'control') AND NOT r."everPinned"
    AND (r.state IN ('unqueued', 'open')
      OR (r.state IN ('single', 'agreed') AND r."reviewsIn" < ${reviews})))`;
}

/** One bulk action. What it does to a run that the caller is blind to, the reply does not tell. */
export async function changeRuns(
  ctx: ProjectContext,
  { runs, filter }: RunScope,
  { action, where, set, detail }: Change,
): Promise<BulkResult> {
  if (!runs && !filter) throw new Refusal('invalid', 'Give `runs`, or a `filter` ({} for all).');
  const { db } = ctx;
  const locked = await db.$queryRaw<{ id: number }[]>`
    SELECT r.id FROM ${RUNS} WHERE ${await scopeSql(ctx, { runs, filter })}
    ORDER BY r.id FOR NO KEY UPDATE OF r`;
  const ids = locked.map(({ id }) => id);
  const visible = await runsWhere(db, ids, visibleSql(ctx));
  const changed = [...(await runsWhere(db, ids, where))];
  for (let start = 0; start < changed.length; start += CHUNK) {
    await db.run.updateMany({
      where: { id: { in: changed.slice(start, start + CHUNK) } },
      data: set,
    });
  }
  await settleRuns(db, ctx.project, changed);
  await auditEachRun(ctx, changed, action, detail);
  await ctx.audit({ detail: { ...detail, runsChosen: ids.length } });

  const told = changed.filter((id) => visible.has(id)).length;
  return { changed: told, unchanged: visible.size - told, hidden: ids.length - visible.size };
}
