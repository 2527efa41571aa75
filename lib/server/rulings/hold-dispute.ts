import * as contracts from '@/lib/core/api/rulings';
import { operation } from '../platform/operation';
import { lockRun } from '../runs/find-run';
import { addTab, leaveDisputes } from './lease-tabs';
import { leaseDispute } from './may-rule';

export const holdDispute = operation(contracts.holdDispute, async (ctx, input) => {
  const run = await lockRun(ctx, input.run);
  if (input.held) {
    await leaseDispute(ctx, run);
    await addTab(ctx, run, input.tab);
  } else await leaveDisputes(ctx, input.tab, run.id);
  await ctx.audit({ runId: run.id, detail: { held: input.held } });
  return { ok: true as const };
});
