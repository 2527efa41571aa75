import * as contracts from '@/lib/core/api/reviews';
import { settleRuns } from '../labels/settle-runs';
import { operation } from '../platform/operation';
import { lockRun } from '../runs/find-run';
import { findAssignment } from './leases';

export const skipRun = operation(contracts.skipRun, async (ctx, input) => {
  const run = await lockRun(ctx, input.run);
  const { id } = await findAssignment(ctx, run.id);
  await ctx.db.assignment.updateMany({
    where: { id, state: { not: 'submitted' } },
    data: { state: 'skipped' },
  });
  await settleRuns(ctx.db, ctx.project, [run.id]);
  await ctx.audit({ runId: run.id });
  return { ok: true as const };
});
