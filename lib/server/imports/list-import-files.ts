import * as contracts from '@/lib/core/api/imports';
import { operation } from '../platform/operation';
import { findImport } from './find-import';

export const listImportFiles = operation(contracts.listImportFiles, async (ctx, input) => {
  const { id } = await findImport(ctx, input.import);
  const rows = await ctx.db.importFile.findMany({
    where: { importId: id, path: { gt: input.cursor } },
    orderBy: { path: 'asc' },
    take: input.limit + 1,
  });
  const items = rows.slice(0, input.limit);
  return { items, nextCursor: (rows.length > input.limit && items.at(-1)?.path) || null };
});
