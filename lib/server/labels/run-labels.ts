import { createHmac } from 'node:crypto';
import type { RunLabels } from '@/lib/core/api/labels';
import * as contracts from '@/lib/core/api/labels';
import { answerSchema, draftSchema } from '@/lib/core/labels/answer';
import { labelSchema } from '@/lib/core/labels/label';
import { disputeReasonSchema } from '@/lib/core/protocol/dispute';
import { can } from '@/lib/core/protocol/permissions';
import type { ProjectContext } from '../platform/context';
import { Prisma, type Db, type Row } from '../platform/db';
import { operation } from '../platform/operation';
import { projectTaxonomies } from './current-guideline';
import { findRun } from './find-run';
import { unblind } from './unblind';
import { closedSql, runsWhere } from './visibility';
import { nobodyToRuleSql } from './who-rules';

export type LetteredReview = Row.Review & { letter: string; user: { name: string } | null };

function letterAt(index: number): string {
  const letter = String.fromCharCode(65 + (index % 26));
  return index < 26 ? letter : `${letter}${Math.floor(index / 26) + 1}`;
}

/** A run's reviews as A, B and so on. The order is keyed by a secret, so it names nobody. */
export async function letteredReviews(
  db: Db,
  secret: string,
  run: Row.Run,
): Promise<LetteredReview[]> {
  const reviews = await db.review.findMany({
    where: { runId: run.id },
    include: { user: { select: { name: true } } },
  });
  // Reviews that count come first, so a later extra review leaves their letters alone.
  const place = (review: Row.Review): string =>
    (review.kind === 'standard' ? '0' : '1') +
    createHmac('sha256', secret).update(`${run.digest} ${review.reviewerKey}`).digest('hex');
  return reviews
    .sort((a, b) => (place(a) < place(b) ? -1 : 1))
    .map((review, index) => ({ ...review, letter: letterAt(index) }));
}

/** Everything said about one run. The caller has passed the visibility filter or been unblinded. */
export async function loadRunLabels(ctx: ProjectContext, run: Row.Run): Promise<RunLabels> {
  const { db, project } = ctx;
  const reviews = await letteredReviews(db, project.secret, run);
  const rulings = await db.ruling.findMany({ where: { runId: run.id }, orderBy: { id: 'desc' } });
  const named = can(ctx.roles, 'manage') && run.state !== 'disputed' && run.state !== 'open';
  const finalLabel = labelSchema.nullable().parse(run.finalLabel);
  const letterOf = new Map(reviews.map((review) => [review.reviewerKey, review.letter]));
  const byLetter = <T extends Pick<RunLabels['reviews'][number]['answer'], 'findings'>>(
    answer: T,
  ): T => ({
    ...answer,
    findings: answer.findings.map((finding) => ({
      ...finding,
      credit: letterOf.get(finding.credit ?? ''),
    })),
  });
  const extras = reviews.filter((review) => review.kind === 'extra').length;
  const disputed = run.state === 'disputed';

  return {
    state: run.state,
    reasons: disputeReasonSchema.array().parse(run.disputeReasons),
    reviews: reviews.map((review) => ({
      ...review,
      by: named
        ? (review.user?.name ?? [review.source, review.annotator].filter(Boolean).join(', '))
        : null,
      answer: byLetter(draftSchema.parse(review.answer)),
    })),
    rulings: rulings.map((ruling) => ({
      ...ruling,
      answer: byLetter(answerSchema.parse(ruling.answer)),
      consensus: ruling.confirmedBy !== null,
      isYours: ruling.userId !== null && ruling.userId === ctx.userId,
      createdAt: ruling.createdAt.toISOString(),
    })),
    finalLabel: finalLabel && byLetter(finalLabel),
    exclusionReason: run.exclusionReason,
    precedentNote: run.precedentNote,
    formerNote: run.formerNote,
    reviewRequest:
      disputed && run.extraWanted > 0
        ? { note: run.extraNote, waiting: run.extraWanted > extras }
        : null,
    referred: disputed && run.referral !== null,
    nobodyToRule: (await runsWhere(db, [run.id], nobodyToRuleSql(project))).size > 0,
    taxonomies: await projectTaxonomies(db, project.id),
  };
}

export const getRunLabels = operation(contracts.getRunLabels, async (ctx, input) => {
  const run = await findRun(ctx, input.run);
  const opened = Prisma.sql`EXISTS (
    SELECT 1 FROM "Exposure" e WHERE e."runId" = r.id AND e."userId" = ${ctx.userId})`;
  const shown = await runsWhere(ctx.db, [run.id], Prisma.sql`(${closedSql(ctx)} OR ${opened})`);
  if (shown.size === 0) {
    await ctx.audit({ action: 'run.open', runId: run.id });
    return { labels: null };
  }
  await ctx.audit({ runId: run.id });
  return { labels: await loadRunLabels(ctx, run) };
});

export const openRunLabels = operation(contracts.openRunLabels, async (ctx, input) => {
  const run = await findRun(ctx, input.run);
  await unblind(ctx, { runIds: [run.id], what: 'This panel', confirmed: input.unblind });
  return loadRunLabels(ctx, run);
});
