import * as contracts from '@/lib/core/api/rulings';
import { Refusal } from '@/lib/core/errors';
import { settleRuns } from '../labels/settle-runs';
import { operation } from '../platform/operation';
import { lockRun } from '../runs/find-run';
import { leaseDispute, NO_RULING_LEASE } from './may-rule';

export const confirmRuling = operation(contracts.confirmRuling, async (ctx, input) => {
  const { db, userId } = ctx;
  const run = await lockRun(ctx, input.run);
  const { unconfirmed } = await leaseDispute(ctx, run);
  const proposal = await db.ruling.findFirst({ where: { runId: run.id, status: 'proposed' } });
  if (proposal?.id !== input.ruling) {
    throw new Refusal('conflict', 'That proposal has been replaced. Open the dispute again.');
  }
  const own = proposal.userId === userId;
  if (own && !unconfirmed) {
    throw new Refusal('conflict', 'Another reviewer has to confirm your proposal.');
  }
  await db.ruling.update({
    where: { id: proposal.id },
    data: { status: 'standing', ...(own ? { unconfirmed } : { confirmedBy: userId }) },
  });
  await db.run.updateMany({ where: { id: run.id }, data: NO_RULING_LEASE });
  await settleRuns(db, ctx.project, [run.id]);
  await ctx.audit({ runId: run.id, detail: { unconfirmed: own } });
  return { ok: true as const };
});
