import * as contracts from '@/lib/core/api/rulings';
import { Refusal } from '@/lib/core/errors';
import { operation } from '../platform/operation';
import { curateRun, lockClosedRun } from './curate-run';

export const reopenRun = operation(contracts.reopenRun, async (ctx, input) => {
  const run = await lockClosedRun(ctx, input.run);
  if (run.state === 'disputed' || run.state === 'excluded') {
    throw new Refusal('conflict', `This run is ${run.state}, so it has no final label to reopen.`);
  }
  await ctx.db.ruling.updateMany({
    where: { runId: run.id, status: 'standing' },
    data: { status: 'superseded' },
  });
  const referral = run.state === 'ruled' ? 'reopened' : 'spot_check';
  return curateRun(ctx, run, { referral, precedentNote: null, extraWanted: 0 }, { referral });
});
