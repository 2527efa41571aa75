import * as contracts from '@/lib/core/api/rulings';
import { Refusal } from '@/lib/core/errors';
import { lockRun } from '../labels/find-run';
import { countRows, UNFILTERED } from '../labels/visibility';
import { Prisma } from '../platform/db';
import { operation } from '../platform/operation';
import { changeRun } from './curate-run';
import { findDispute, leaseDispute, NO_RULING_LEASE } from './may-rule';

export const requestReview = operation(contracts.requestReview, async (ctx, input) => {
  const run = await leaseDispute(ctx, await lockRun(ctx, input.run));
  const stillBlind = await countRows(
    ctx.db,
    Prisma.sql`(SELECT "userId" FROM "Member" WHERE "projectId" = ${ctx.project.id} AND roles = '{annotator}'
      EXCEPT SELECT "userId" FROM ${UNFILTERED.whoReviewed} v WHERE "runId" = ${run.id}
      EXCEPT SELECT "userId" FROM "Exposure" WHERE "runId" = ${run.id}
      EXCEPT SELECT "userId" FROM "Assignment" WHERE "runId" = ${run.id} AND state = 'skipped')`,
  );
  if (stillBlind === 0 || run.everPinned || run.trustedLabel !== null) {
    throw new Refusal(
      'conflict',
      'Nobody is left who could review this run blind. That takes an annotator who has not seen or skipped it and is neither a lead nor an adjudicator.',
    );
  }
  const request = { extraWanted: run.extraReviews + 1, extraNote: input.note || null };
  await changeRun(ctx, run, { ...request, ...NO_RULING_LEASE });
  return { ok: true as const, annotators: stillBlind };
});

export const cancelReviewRequest = operation(contracts.cancelReviewRequest, async (ctx, input) => {
  const run = await findDispute(ctx, await lockRun(ctx, input.run));
  if (run.extraWanted <= run.extraReviews) {
    throw new Refusal(
      'conflict',
      'This run is not waiting for another review. It may just have come in.',
    );
  }
  return changeRun(ctx, run, { extraWanted: run.extraReviews, extraNote: null }, {});
});
