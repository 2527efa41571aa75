import * as contracts from '@/lib/core/api/rulings';
import { operation } from '../platform/operation';
import { lockRun } from '../runs/find-run';
import { leaseDispute, NO_RULING_LEASE } from './may-rule';

export const holdDispute = operation(contracts.holdDispute, async (ctx, input) => {
  const run = await lockRun(ctx, input.run);
  if (input.held) await leaseDispute(ctx, run);
  else if (run.rulingLeaseUserId === ctx.userId) {
    await ctx.db.run.updateMany({ where: { id: run.id }, data: NO_RULING_LEASE });
  }
  await ctx.audit({ runId: run.id, detail: { held: input.held } });
  return { ok: true as const };
});
