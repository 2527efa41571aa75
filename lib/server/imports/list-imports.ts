import * as contracts from '@/lib/core/api/imports';
import { operation } from '../platform/operation';
import { findImport } from './find-import';
import { importSummaries } from './import-view';

export const listImports = operation(contracts.listImports, async (ctx, { cursor, limit }) => {
  const last = cursor === undefined ? undefined : await findImport(ctx, cursor);
  const rows = await ctx.db.import.findMany({
    where: {
      projectId: ctx.project.id,
      OR: [{ startedAt: { not: null } }, { files: { some: {} } }],
    },
    omit: { preview: true, runIds: true, tables: true, sightings: true, completedRunIds: true },
    orderBy: [{ createdAt: 'desc' }, { id: 'desc' }],
    ...(last && { cursor: { id: last.id }, skip: 1 }),
    take: limit + 1,
  });
  const items = await importSummaries(ctx.db, rows.slice(0, limit));
  return { items, nextCursor: (rows.length > limit && items.at(-1)?.id) || null };
});
