import * as contracts from '@/lib/core/api/rulings';
import { Refusal } from '@/lib/core/errors';
import { sameData } from '@/lib/core/json';
import type { Answer } from '@/lib/core/labels/answer';
import { lockRun } from '../labels/find-run';
import { letteredReviews, type LetteredReview } from '../labels/run-labels';
import { settleRuns } from '../labels/settle-runs';
import { requireUser } from '../platform/context';
import { json } from '../platform/db';
import { checkSender, submitDraft } from '../platform/drafts';
import { operation } from '../platform/operation';
import { rulingPlace } from '../projects/draft-places';
import { completeAnswer, formRules } from '../reviews/complete-answer';
import { leaseDispute, NO_RULING_LEASE } from './may-rule';

/** The adjudicator credits a finding to A or B; the record keeps who that was. */
function creditReviewers(answer: Answer, reviews: LetteredReview[]): Answer {
  const keys = new Map(reviews.map((review) => [review.letter, review.reviewerKey]));
  const findings = answer.findings.map((finding) => ({
    ...finding,
    credit: keys.get(finding.credit ?? ''),
  }));
  return { ...answer, findings };
}

function checkCompound(answer: Answer, upheld: boolean | undefined): void {
  if (upheld === undefined) {
    throw new Refusal(
      'invalid',
      'A reviewer flagged this run as compound. Uphold or reject the flag.',
    );
  }
  if (upheld !== (answer.verdict === 'compound')) {
    const needs = upheld ? 'Upholding it needs a' : 'Rejecting it needs other than a';
    throw new Refusal(
      'invalid',
      `The compound flag and the verdict differ. ${needs} compound verdict.`,
    );
  }
}

export const submitRuling = operation(contracts.submitRuling, async (ctx, input) => {
  checkSender(ctx, input.sender);
  const { db, project } = ctx;
  const userId = requireUser(ctx).id;
  const { guidelineVersion, taxonomy } = await formRules(ctx);
  const run = await lockRun(ctx, input.run);
  const reviews = await letteredReviews(db, project.secret, run);
  const given = await completeAnswer(db, run, input.answer, { taxonomy, as: 'ruling' });
  const answer = creditReviewers(given, reviews);
  const { rationale, disputeKind, compoundUpheld } = input;
  await ctx.audit({ runId: run.id });

  const live = { runId: run.id, status: { not: 'superseded' as const } };
  const sent = await db.ruling.findFirst({ where: { ...live, userId, rationale, disputeKind } });
  const again = sent !== null && sameData(sent.answer, answer);
  if (again && sent.status === 'standing') return { status: sent.status };

  const ruled = { answer: input.answer, rationale, disputeKind, compoundUpheld };
  await submitDraft(ctx, rulingPlace(run), input, ruled);
  const { byConsensus, unconfirmed } = await leaseDispute(ctx, run);
  const flagged = run.disputeReasons.includes('compound');
  if (flagged) checkCompound(answer, compoundUpheld);
  const status = byConsensus && !unconfirmed ? ('proposed' as const) : ('standing' as const);
  if (again && status === 'proposed') {
    await db.run.updateMany({ where: { id: run.id }, data: NO_RULING_LEASE });
    return { status };
  }
  await db.ruling.updateMany({ where: live, data: { status: 'superseded' } });
  await db.ruling.createMany({
    data: {
      ...{ projectId: project.id, runId: run.id, userId, status, unconfirmed },
      ...{ answer: json(answer), rationale, disputeKind, guidelineVersion },
      compoundUpheld: flagged ? compoundUpheld : null,
    },
  });
  await db.run.updateMany({ where: { id: run.id }, data: NO_RULING_LEASE });
  await settleRuns(db, project, [run.id]);
  return { status };
});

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
