import * as contracts from '@/lib/core/api/steps';
import { operation } from '../platform/operation';
import { findRun } from '../runs/find-run';
import { readOutline } from './read-steps';

export const getOutline = operation(contracts.getOutline, async (ctx, input) => {
  const run = await findRun(ctx, input.run);
  return { items: await readOutline(ctx.db, run.id, input) };
});
