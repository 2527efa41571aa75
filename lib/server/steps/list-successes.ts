import * as contracts from '@/lib/core/api/steps';
import { operation } from '../platform/operation';
import { findRun } from '../runs/find-run';
import { findSuccesses } from './find-successes';

export const listSuccesses = operation(contracts.listSuccesses, async (ctx, input) => {
  const rows = await findSuccesses(ctx, await findRun(ctx, input.run));
  return { items: rows.map((row) => ({ ...row, id: row.digest })) };
});
