import * as contracts from '@/lib/core/api/steps';
import { findInStep, requiredText, searchPattern } from '@/lib/core/reading/find';
import type { FindResult } from '@/lib/core/reading/schemas';
import { operation } from '../platform/operation';
import { findRun } from '../runs/find-run';
import { eachStep } from './read-steps';

export const findInRun = operation(contracts.findInRun, async (ctx, { run, query, mode }) => {
  const { id } = await findRun(ctx, run);
  const pattern = searchPattern(query, mode);
  const found: FindResult = { hits: [], total: 0, steps: [] };
  for await (const step of eachStep(ctx.db, id, requiredText(query, mode))) {
    findInStep(found, step, pattern, mode);
  }
  return found;
});
