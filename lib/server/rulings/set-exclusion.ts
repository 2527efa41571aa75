import * as contracts from '@/lib/core/api/rulings';
import { oldAndNew } from '../platform/audit';
import { operation } from '../platform/operation';
import { lockRun } from '../runs/find-run';
import { curateRun } from './curate-run';
import { NO_RULING_LEASE } from './may-rule';

export const setExclusion = operation(contracts.setExclusion, async (ctx, { reason, ...input }) => {
  const run = await lockRun(ctx, input.run);
  const before = { reason: run.exclusionReason };
  const reasons = before.reason === null ? { reason } : oldAndNew(before, { reason });
  const detail = { excluded: reason !== null, ...reasons };
  return curateRun(ctx, run, { exclusionReason: reason, ...NO_RULING_LEASE }, detail);
});
