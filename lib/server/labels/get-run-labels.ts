import * as contracts from '@/lib/core/api/labels';
import { Prisma } from '../platform/db';
import { operation } from '../platform/operation';
import { findRun } from '../runs/find-run';
import { loadRunLabels } from './load-run-labels';
import { closedSql, runsWhere } from './visibility';

export const getRunLabels = operation(contracts.getRunLabels, async (ctx, input) => {
  const run = await findRun(ctx, input.run);
  const opened = Prisma.sql`EXISTS (
    SELECT 1 FROM "Exposure" e WHERE e."runId" = r.id AND e."userId" = ${ctx.userId})`;
  const shown = await runsWhere(ctx.db, [run.id], Prisma.sql`(${closedSql(ctx)} OR ${opened})`);
  if (shown.size === 0) {
    await ctx.audit({ action: 'run.open', runId: run.id });
    return { labels: null };
  }
  await ctx.audit({ runId: run.id });
  return { labels: await loadRunLabels(ctx, run) };
});
