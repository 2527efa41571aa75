import * as contracts from '@/lib/core/api/steps';
import { PatternFinder } from '@/lib/core/reading/patterns';
import { operation } from '../platform/operation';
import { findRun } from '../runs/find-run';
import { eachStep } from './read-steps';

export const getPatterns = operation(contracts.getPatterns, async (ctx, input) => {
  const run = await findRun(ctx, input.run);
  const finder = new PatternFinder();
  for await (const step of eachStep(ctx.db, run.id)) finder.add(step);
  return finder.patterns();
});
