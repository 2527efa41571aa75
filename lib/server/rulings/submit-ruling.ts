import * as contracts from '@/lib/core/api/rulings';
import { Refusal } from '@/lib/core/errors';
import { sameData } from '@/lib/core/json';
import type { Answer } from '@/lib/core/labels/answer';
import { lockRun } from '../labels/find-run';
import { withLetters } from '../labels/run-labels';
import { settleRuns } from '../labels/settle-runs';
import { labelsOn, ownRulings, UNFILTERED } from '../labels/visibility';
import { requireUser } from '../platform/context';
import { json } from '../platform/db';
import { checkSender, submitDraft } from '../platform/drafts';
import { operation } from '../platform/operation';
import { rulingPlace } from '../projects/drafts';
import { completeAnswer, formRules } from '../reviews/complete-answer';
import { changeRun } from './curate-run';
import { leaseDispute, NO_RULING_LEASE } from './dispute-lease';

/** The adjudicator credits a finding to A or B; the record keeps who that was. */
function creditReviewers(
  answer: Answer,
  reviews: { letter: string; reviewerKey: string }[],
): Answer {
  const keys = new Map(reviews.map((review) => [review.letter, review.reviewerKey]));
  const findings = answer.findings.map((finding) => ({
    ...finding,
    credit: keys.get(finding.credit ?? ''),
  }));
  return { ...answer, findings };
}

/** The verdict settles a compound flag. A caller that also states it must not contradict itself. */
function upholdsCompound(answer: Answer, stated: boolean | undefined): boolean {
  const upheld = answer.verdict === 'compound';
  if (stated !== undefined && stated !== upheld) {
    throw new Refusal(
      'invalid',
      'compoundUpheld and the verdict differ. Leave it out, or make it true only with a compound verdict.',
    );
  }
  return upheld;
}

export const submitRuling = operation(contracts.submitRuling, async (ctx, input) => {
  checkSender(ctx, input.sender);
  const { db, project } = ctx;
  const userId = requireUser(ctx).id;
  const { guidelineVersion, taxonomy } = await formRules(ctx);
  const run = await lockRun(ctx, input.run);
  const reviews = withLetters(project, run, await labelsOn(db, UNFILTERED.whoReviewed, [run.id]));
  const given = await completeAnswer(db, run, input.answer, { taxonomy, as: 'ruling' });
  const answer = creditReviewers(given, reviews);
  const { rationale, disputeKind, compoundUpheld } = input;
  await ctx.audit({ runId: run.id });

  // A request that is repeated, as after a lost reply, must not make a second ruling.
  const repeated = (await labelsOn(db, ownRulings(ctx), [run.id])).find(
    (own) =>
      own.status !== 'superseded' &&
      own.rationale === rationale &&
      (disputeKind === undefined || own.disputeKind === disputeKind) &&
      sameData(own.answer, answer),
  );
  if (repeated?.status === 'standing') return { status: repeated.status };

  const ruled = { answer: input.answer, rationale, disputeKind, compoundUpheld };
  await submitDraft(ctx, rulingPlace(run), input, ruled);
  const { reviewed, unconfirmed, disputeReasons } = await leaseDispute(ctx, run);
  const flagged = disputeReasons.includes('compound');
  const upheld = flagged ? upholdsCompound(answer, compoundUpheld) : null;
  const status = reviewed && !unconfirmed ? ('proposed' as const) : ('standing' as const);
  await db.run.updateMany({ where: { id: run.id }, data: NO_RULING_LEASE });
  if (repeated && status === 'proposed') return { status };

  await db.ruling.updateMany({
    where: { runId: run.id, status: { not: 'superseded' } },
    data: { status: 'superseded' },
  });
  await db.ruling.createMany({
    data: {
      ...{ projectId: project.id, runId: run.id, userId, status, unconfirmed },
      ...{ answer: json(answer), rationale, disputeKind, guidelineVersion },
      compoundUpheld: upheld,
    },
  });
  await settleRuns(db, project, [run.id]);
  return { status };
});

export const confirmRuling = operation(contracts.confirmRuling, async (ctx, input) => {
  const { db, userId } = ctx;
  const run = await leaseDispute(ctx, await lockRun(ctx, input.run));
  const { unconfirmed } = run;
  if (run.proposal !== input.ruling) {
    throw new Refusal('conflict', 'That proposal has been replaced. Open the dispute again.');
  }
  const own = run.proposedBy === userId;
  if (own && !unconfirmed) {
    throw new Refusal('conflict', 'Another reviewer has to confirm your proposal.');
  }
  await db.ruling.updateMany({
    where: { id: input.ruling },
    data: { status: 'standing', ...(own ? { unconfirmed } : { confirmedBy: userId }) },
  });
  return changeRun(ctx, run, NO_RULING_LEASE, { unconfirmed: own });
});
