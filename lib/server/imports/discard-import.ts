import * as contracts from '@/lib/core/api/imports';
import { operation } from '../platform/operation';
import { lockImport, requireStaged, stopJob } from './find-import';

export const discardImport = operation(contracts.discardImport, async (ctx, input) => {
  const row = requireStaged(await lockImport(ctx, input.import));
  await stopJob(ctx, row);
  await ctx.db.import.delete({ where: { id: row.id } });
  await ctx.audit({ detail: { import: row.id } });
  return { ok: true as const };
});
