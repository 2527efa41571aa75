import * as contracts from '@/lib/core/api/rulings';
import { operation } from '../platform/operation';
import { lockRun } from '../runs/find-run';
import { curateRun } from './curate-run';
import { NO_RULING_LEASE } from './may-rule';

export const setExclusion = operation(contracts.setExclusion, async (ctx, { run, reason }) =>
  curateRun(
    ctx,
    await lockRun(ctx, run),
    { exclusionReason: reason, ...NO_RULING_LEASE },
    { excluded: reason !== null },
  ),
);
