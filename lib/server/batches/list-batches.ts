import * as contracts from '@/lib/core/api/batches';
import { closedSql } from '../labels/visibility';
import type { Row } from '../platform/db';
import { operation } from '../platform/operation';
import { cursorId, toPage } from '../platform/paging';
import { recipeFor } from './plan-batch';

export const listBatches = operation(contracts.listBatches, async (ctx, { cursor, limit }) => {
  const rows = await ctx.db.$queryRaw<(Row.Batch & { runs: number; reviewed: number })[]>`
    SELECT b.*, count(r.id)::int AS runs,
      count(r.id) FILTER (WHERE ${closedSql(ctx)})::int AS reviewed
    FROM "Batch" b LEFT JOIN "Run" r ON r."batchId" = b.id
    WHERE b."projectId" = ${ctx.project.id} AND b.id < ${cursorId(cursor) ?? 2 ** 31 - 1}
    GROUP BY b.id ORDER BY b.id DESC LIMIT ${limit + 1}`;
  return toPage(rows, limit, (row) => {
    const recipe = contracts.recipeSchema.safeParse(row.recipe).data;
    return {
      ...row,
      createdAt: row.createdAt.toISOString(),
      recipe: recipe ? recipeFor(ctx, recipe) : null,
    };
  });
});
