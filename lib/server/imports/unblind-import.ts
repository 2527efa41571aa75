import * as contracts from '@/lib/core/api/imports';
import { Refusal } from '@/lib/core/errors';
import { can } from '@/lib/core/protocol/permissions';
import { unblind } from '../labels/unblind';
import { operation } from '../platform/operation';
import { findImport, lockImport } from './find-import';
import { importView } from './import-view';
import { openSample } from './landings';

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
  // Its runs may not be stored yet. They are closed to `seenBy` as they come in.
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
