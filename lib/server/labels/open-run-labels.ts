import * as contracts from '@/lib/core/api/labels';
import { operation } from '../platform/operation';
import { findRun } from '../runs/find-run';
import { loadRunLabels } from './load-run-labels';
import { unblind } from './unblind';

export const openRunLabels = operation(contracts.openRunLabels, async (ctx, input) => {
  const run = await findRun(ctx, input.run);
  await unblind(ctx, { runIds: [run.id], what: 'This panel', confirmed: input.unblind });
  return loadRunLabels(ctx, run);
});
