import type { OutputOf } from '@/lib/core/api/routes';
import * as contracts from '@/lib/core/api/rulings';
import { Refusal } from '@/lib/core/errors';
import { closedRuns, countRows, disputesFor, reviewedSql } from '../labels/visibility';
import { Prisma } from '../platform/db';
import { operation } from '../platform/operation';
import { disputeStatusSql } from './may-rule';

type Item = OutputOf<'GET /projects/{project}/disputes'>['items'][number];

function afterSql(cursor: string | undefined): Prisma.Sql {
  if (cursor === undefined) return Prisma.sql`TRUE`;
  const [, distance, id] = /^(\d{1,9})-(\d{1,9})$/.exec(cursor) ?? [];
  if (!id) throw new Refusal('invalid', 'cursor: use a nextCursor as given.');
  return Prisma.sql`(-r.distance, r.id) > (${-Number(distance)}::int, ${Number(id)}::int)`;
}

export const listDisputes = operation(contracts.listDisputes, async (ctx, input) => {
  const { db } = ctx;
  const { reason = null, limit } = input;
  const rows = await db.$queryRaw<(Item & { id: number })[]>`
    SELECT r.id, r.digest AS run, r."sourceId", left(r.task, 300) AS task, r."stepCount",
      r."disputeReasons" AS reasons, r.distance, ${disputeStatusSql(ctx)} AS status
    FROM ${disputesFor(ctx)} r WHERE ${afterSql(input.cursor)}
      AND (${reason}::text IS NULL OR ${reason} = ANY(r."disputeReasons"))
    ORDER BY r.distance DESC, r.id LIMIT ${limit + 1}`;
  const groups = await db.$queryRaw<{ reasons: Item['reasons']; count: number }[]>`
    SELECT r."disputeReasons" AS reasons, count(*)::int FROM ${disputesFor(ctx)} r GROUP BY 1`;
  const ownDispute = Prisma.sql`r.state = 'disputed' AND ${reviewedSql(ctx)}`;

  const byReason: Partial<Record<Item['reasons'][number], number>> = {};
  for (const { reasons, count } of groups) {
    for (const each of reasons) byReason[each] = (byReason[each] ?? 0) + count;
  }
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return {
    items: rows.slice(0, limit),
    nextCursor: last ? `${last.distance}-${last.id}` : null,
    total: groups.reduce((sum, group) => sum + group.count, 0),
    byReason,
    ownRuns: ctx.project.policy.consensus ? 0 : await countRows(db, closedRuns(ctx), ownDispute),
  };
});
