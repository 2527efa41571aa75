import * as contracts from '@/lib/core/api/rulings';
import { Refusal } from '@/lib/core/errors';
import { lockRun } from '../labels/find-run';
import { settleRuns } from '../labels/settle-runs';
import { operation } from '../platform/operation';
import { curateRun } from './curate-run';
import { leaseDispute, NO_RULING_LEASE, requireMayRule } from './may-rule';

export const requestReview = operation(contracts.requestReview, async (ctx, input) => {
  const { db, project } = ctx;
  const run = await lockRun(ctx, input.run);
  await leaseDispute(ctx, run);

  const onRun = { none: { runId: run.id } };
  const stillBlind = await db.member.count({
    where: {
      projectId: project.id,
      roles: { equals: ['annotator'] },
      user: {
        reviews: onRun,
        exposures: onRun,
        assignments: { none: { runId: run.id, state: 'skipped' } },
      },
    },
  });
  if (stillBlind === 0 || run.everPinned || run.trustedLabel !== null) {
    throw new Refusal(
      'conflict',
      'Nobody is left who could review this run blind. That takes an annotator who has not seen or skipped it and is neither a lead nor an adjudicator.',
    );
  }

  const extras = await db.review.count({ where: { runId: run.id, kind: 'extra' } });
  await db.run.updateMany({
    where: { id: run.id },
    data: { extraWanted: extras + 1, extraNote: input.note || null, ...NO_RULING_LEASE },
  });
  await settleRuns(db, project, [run.id]);
  await ctx.audit({ runId: run.id });
  return { ok: true as const, annotators: stillBlind };
});

export const cancelReviewRequest = operation(contracts.cancelReviewRequest, async (ctx, input) => {
  const run = await lockRun(ctx, input.run);
  await requireMayRule(ctx, run);
  const extras = await ctx.db.review.count({ where: { runId: run.id, kind: 'extra' } });
  if (run.extraWanted <= extras) {
    throw new Refusal(
      'conflict',
      'This run is not waiting for another review. It may just have come in.',
    );
  }
  return curateRun(ctx, run, { extraWanted: extras, extraNote: null }, {});
});
