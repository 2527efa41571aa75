import type { SubmitFields } from '@/lib/core/api/draft-fields';
import * as contracts from '@/lib/core/api/reviews';
import { Refusal } from '@/lib/core/errors';
import { sameData } from '@/lib/core/json';
import type { Answer } from '@/lib/core/labels/answer';
import { reviewerKey } from '@/lib/core/protocol/reviewer-key';
import { askedSql } from '../labels/assistance';
import { reviewColumns, settleRuns } from '../labels/settle-runs';
import { labelsOn, ownReviews, runMeets, type RunRow } from '../labels/visibility';
import type { ProjectContext } from '../platform/context';
import { json, Prisma, type Row } from '../platform/db';
import { checkSender, checkVersion } from '../platform/drafts';
import { operation } from '../platform/operation';
import { completeAnswer, formRules } from './complete-answer';
import { reviewDraft } from './drafts';
import { findAssignment, lockRunToReview, takeLease } from './leases';
import { unseenSql } from './pick-run';
import { trainingFeedback } from './training';

interface Submission extends SubmitFields {
  run: RunRow;
  held: Row.Assignment;
  answer: Answer;
  guidelineVersion: number;
  activeMs: number;
}

/** A review is never refused for being late. If the run has no place left, it is kept uncounted. */
async function kindOf(ctx: ProjectContext, { run, held }: Submission): Promise<Row.Review['kind']> {
  if (held.state !== 'active') return (await takeLease(ctx, run))?.kind ?? 'late';
  // While a run's labels are held back, a review that was under way is as blind as any other.
  if (held.kind === 'standard' && run.closedAt && run.labelsShown) return 'late';
  return (await runMeets(ctx.db, run.id, unseenSql(ctx))) ? held.kind : 'late';
}

async function insert(ctx: ProjectContext, submission: Submission): Promise<Row.Review> {
  const { run, held, answer, guidelineVersion, activeMs } = submission;
  const kind = await kindOf(ctx, submission);
  const asked = await runMeets(ctx.db, run.id, askedSql(Prisma.sql`r.id`, held.userId));
  return ctx.db.review.create({
    data: {
      ...reviewColumns(answer),
      projectId: run.projectId,
      runId: run.id,
      reviewerKey: reviewerKey(held),
      userId: held.userId,
      origin: 'person',
      kind,
      guidelineVersion,
      activeMs,
      assisted: held.suggestion !== null || asked,
      lockedAt: kind === 'standard' ? null : new Date(),
    },
  });
}

async function revise(
  ctx: ProjectContext,
  review: Row.Review,
  submission: Submission,
): Promise<Row.Review> {
  if (review.lockedAt) {
    throw new Refusal('conflict', 'Your review of this run is final and can no longer be revised.');
  }
  const { answer, guidelineVersion, activeMs } = submission;
  const version = review.version + 1;
  await ctx.db.review.updateMany({
    where: { id: review.id },
    data: { ...reviewColumns(answer), guidelineVersion, activeMs, version },
  });
  return { ...review, version };
}

async function store(ctx: ProjectContext, submission: Submission): Promise<Row.Review> {
  const { db } = ctx;
  const { run, held, answer, guidelineVersion, activeMs, draftVersion, sender } = submission;
  const [standing = null] = await labelsOn(db, ownReviews(ctx), [run.id]);
  const markSubmitted = (): Promise<unknown> =>
    db.assignment.updateMany({
      where: { id: held.id },
      data: {
        ...{ state: 'submitted', activeMs, draft: json(answer) },
        ...{ draftVersion: { increment: 1 }, draftTab: sender?.tab ?? null },
      },
    });
  if (standing && sameData(standing.answer, answer)) {
    // A revision that was typed and taken back must not linger as the draft.
    if (draftVersion === held.draftVersion && !sameData(held.draft, answer)) await markSubmitted();
    return standing;
  }
  checkVersion(reviewDraft(held, standing), draftVersion);

  const review = await (standing ? revise(ctx, standing, submission) : insert(ctx, submission));
  await db.reviewVersion.createMany({
    data: { reviewId: review.id, version: review.version, answer: json(answer), guidelineVersion },
  });
  await markSubmitted();
  await settleRuns(db, ctx.project, [run.id], { locked: true });
  return review;
}

export const submitReview = operation(contracts.submitReview, async (ctx, input) => {
  checkSender(ctx, input.sender);
  const { guidelineVersion, taxonomy } = await formRules(ctx, input.guidelineVersion);
  const run = await lockRunToReview(ctx, input.run);
  // Saving a draft does not wait for the run's lock, so it is kept out with this one.
  const held = await findAssignment(ctx, run.id, Prisma.sql`FOR UPDATE`);
  const answer = await completeAnswer(ctx.db, run, input.answer, { taxonomy, as: 'review' });
  const activeMs = Math.max(held.activeMs, input.activeMs);
  const { version, kind } = await store(ctx, {
    ...input,
    run,
    held,
    answer,
    guidelineVersion,
    activeMs,
  });
  await ctx.audit({ runId: run.id, detail: { version } });
  return { version, counted: kind !== 'late', feedback: await trainingFeedback(ctx, run) };
});
