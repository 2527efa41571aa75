import * as contracts from '@/lib/core/api/steps';
import { cutStep } from '@/lib/core/reading/pages';
import { operation } from '../platform/operation';
import { findRun } from '../runs/find-run';
import { readSteps } from './read-steps';

export const listSteps = operation(contracts.listSteps, async (ctx, input) => {
  const run = await findRun(ctx, input.run);
  return { items: (await readSteps(ctx.db, run.id, input)).map(cutStep) };
});
