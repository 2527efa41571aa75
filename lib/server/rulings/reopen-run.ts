import * as contracts from '@/lib/core/api/rulings';
import { Refusal } from '@/lib/core/errors';
import { operation } from '../platform/operation';
import { curateRun, lockClosedRun } from './curate-run';
import { everStood } from './ever-stood';
import { NO_RULING_LEASE } from './may-rule';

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
  const unpinned = { precedentNote: null, formerNote: run.precedentNote ?? run.formerNote };
  const detail = { referral, precedentUnpinned: run.precedentNote !== null || undefined };
  return curateRun(ctx, run, { referral, ...unpinned, extraWanted: 0 }, detail);
});

export const undoReopening = operation(contracts.undoReopening, async (ctx, input) => {
  const { db } = ctx;
  const run = await lockClosedRun(ctx, input.run);
  if (run.state !== 'disputed' || run.referral === null) {
    throw new Refusal(
      'conflict',
      'This run is not reopened or sent for a spot check. Someone may have just ruled on it.',
    );
  }
  if (run.rulingLeaseUserId !== ctx.userId && (run.rulingLeaseUntil?.getTime() ?? 0) > Date.now()) {
    throw new Refusal('conflict', 'Someone is ruling on this run, so it cannot be taken back.');
  }
  const onRun = { runId: run.id };
  await db.ruling.updateMany({
    where: { ...onRun, status: 'proposed' },
    data: { status: 'superseded' },
  });
  if (run.referral === 'reopened') {
    const reviews = await db.review.findMany({ where: onRun });
    const rulings = await db.ruling.findMany({ where: onRun, orderBy: { id: 'desc' } });
    const last = rulings.find((ruling) => everStood(ruling, reviews));
    if (last) await db.ruling.update({ where: { id: last.id }, data: { status: 'standing' } });
  }
  return curateRun(ctx, run, { referral: null, extraWanted: 0, ...NO_RULING_LEASE }, {});
});
