import * as contracts from '@/lib/core/api/imports';
import { Refusal } from '@/lib/core/errors';
import { unblind } from '../labels/unblind';
import { readBlob } from '../platform/blobs';
import { transaction } from '../platform/db';
import { operation } from '../platform/operation';
import { findImport } from './find-import';

export const downloadImportFile = operation(contracts.downloadImportFile, async (ctx, input) => {
  const { id, report, runIds } = await findImport(ctx, input.import);
  const file = await ctx.db.importFile.findFirst({ where: { importId: id, path: input.path } });
  if (!file) throw new Refusal('not_found', 'This import has no such file.');
  // Until then it is not known whose labels the file holds.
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
