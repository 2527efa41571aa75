import * as contracts from '@/lib/core/api/steps';
import { operation } from '../platform/operation';
import { findRun } from '../runs/find-run';
import { readStep } from './read-steps';

export const getStep = operation(contracts.getStep, async (ctx, input) => {
  const run = await findRun(ctx, input.run);
  return readStep(ctx.db, run.id, input.step);
});
