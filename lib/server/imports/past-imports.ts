import * as contracts from '@/lib/core/api/imports';
import { Refusal } from '@/lib/core/errors';
import { can } from '@/lib/core/protocol/permissions';
import { unblind } from '../labels/unblind';
import { readBlob } from '../platform/blobs';
import { transaction } from '../platform/db';
import { operation } from '../platform/operation';
import { findImport, importSummaries, importView, lockImport } from './import-view';
import { openSample } from './seen-labels';

export const getImport = operation(contracts.getImport, async (ctx, input) =>
  importView(ctx, await findImport(ctx, input.import)),
);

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

export const downloadImportFile = operation(contracts.downloadImportFile, async (ctx, input) => {
  const { id, report, runIds } = await findImport(ctx, input.import);
  const file = await ctx.db.importFile.findFirst({ where: { importId: id, path: input.path } });
  if (!file) throw new Refusal('not_found', 'This import has no such file.');
  // Until the import finishes, it is not known which runs' labels the download would reveal.
  if (!report)
    throw new Refusal('conflict', 'Its files can be downloaded once the import has finished.');
  await transaction((db) =>
    unblind({ ...ctx, db }, { runIds, what: 'This file', confirmed: input.unblind }),
  );
  return {
    fileName: file.path.slice(file.path.lastIndexOf('/') + 1),
    mediaType: 'application/octet-stream',
    size: file.size,
    body: readBlob(file.digest),
  };
});

export const unblindImport = operation(contracts.unblindImport, async (ctx, input) => {
  const row = await lockImport(ctx, input.import);
  if (!row.preview && !row.report) {
    throw new Refusal('conflict', 'Wait until its preview or its report is ready.');
  }
  if (input.sample) {
    await openSample(ctx, row, input.unblind);
    return importView(ctx, await findImport(ctx, row.id));
  }
  const { userId } = ctx;
  const isNew = userId !== null && !row.seenBy.includes(userId);
  // The runs may not be stored yet. As each is stored, everyone in `seenBy` is barred from reviewing it.
  if (isNew && !row.report && can(ctx.roles, 'review') && !input.unblind) {
    throw new Refusal(
      'would_unblind',
      'This shows labels on runs that you could review once they are imported. ' +
        'If you go on, that is recorded, and you cannot review any run of this import.',
    );
  }
  await unblind(ctx, { runIds: row.runIds, what: 'This import', confirmed: input.unblind });
  if (!isNew) return importView(ctx, row);
  const data = { seenBy: { push: userId } };
  return importView(ctx, await ctx.db.import.update({ where: { id: row.id }, data }));
});
