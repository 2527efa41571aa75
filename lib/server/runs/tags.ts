import * as contracts from '@/lib/core/api/tags';
import { Refusal } from '@/lib/core/errors';
import { findRun } from '../labels/find-run';
import { RUNS, tagsOf } from '../labels/visibility';
import { Prisma } from '../platform/db';
import { operation } from '../platform/operation';
import { hasValueSql, valuesSql } from '../labels/field-values';
import { runTable, scopeSql } from './list-runs';

/** A tag that is hidden from the caller is neither counted nor removed. The audit names no tag. */
export const tagRuns = operation(contracts.tagRuns, async (ctx, { tag, remove, runs, filter }) => {
  if (!runs && !filter) throw new Refusal('invalid', 'Give runs or a filter.');
  if (!ctx.userId) throw new Refusal('invalid', 'Only a member can tag runs.');
  const found = await ctx.db.$queryRaw<{ id: number; tagged: boolean }[]>`
    SELECT r.id, ${hasValueSql(ctx, 'tag', tag)} AS tagged
    FROM ${runTable(ctx)} WHERE ${await scopeSql(ctx, { runs, filter })} ORDER BY r.id`;
  const ids = Prisma.sql`${found.map(({ id }) => id)}::int[]`;
  if (remove) {
    await ctx.db.$executeRaw`
      DELETE FROM "RunTag" WHERE name = ${tag} AND ("runId", "userId") IN (
        SELECT "runId", "userId" FROM ${tagsOf(ctx)} t WHERE name = ${tag} AND "runId" = ANY(${ids}))`;
  } else {
    await ctx.db.$executeRaw`
      INSERT INTO "RunTag" ("runId", name, "userId")
      SELECT unnest(${ids}), ${tag}, ${ctx.userId} ON CONFLICT DO NOTHING`;
  }
  return { changed: found.filter(({ tagged }) => tagged === remove).length };
});

export const getRunTags = operation(contracts.getRunTags, async (ctx, input) => {
  const { id } = await findRun(ctx, input.run);
  const [row] = await ctx.db.$queryRaw<[{ tags: string[] }]>`
    SELECT ${valuesSql(ctx, 'tag')} AS tags FROM ${RUNS} r WHERE r.id = ${id}`;
  return row;
});
