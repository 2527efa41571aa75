import { createHmac } from 'node:crypto';
import type { RunLabels, ShownReview } from '@/lib/core/api/labels';
import * as contracts from '@/lib/core/api/labels';
import { Refusal } from '@/lib/core/errors';
import { answerSchema, draftSchema } from '@/lib/core/labels/answer';
import { labelSchema } from '@/lib/core/labels/label';
import { disputeReasonSchema } from '@/lib/core/protocol/dispute';
import { can } from '@/lib/core/protocol/permissions';
import type { Project, ProjectContext } from '../platform/context';
import type { Row } from '../platform/db';
import { operation } from '../platform/operation';
import { projectTaxonomies } from './current-guideline';
import { findRun } from './find-run';
import { withBylines } from './ruling-authors';
import { OTHER_READINGS } from './superseded';
import { triedSteps } from './tried-steps';
import { unblind } from './unblind';
import { labelsOn, openedRuns, runIn, runMeets, RUNS, UNFILTERED, type RunRow } from './visibility';
import { nobodyToRuleSql } from './who-rules';

function letterAt(index: number): string {
  const letter = String.fromCharCode(65 + (index % 26));
  return index < 26 ? letter : `${letter}${Math.floor(index / 26) + 1}`;
}

/** Letters a run's reviews A, B and so on. The order is keyed by a secret, so it names nobody. */
export function withLetters<Review extends Pick<Row.Review, 'kind' | 'reviewerKey'>>(
  { secret }: Project,
  run: RunRow,
  reviews: Review[],
): (Review & { letter: string })[] {
  // Reviews that count come first, so a later extra review leaves their letters alone.
  const place = (review: Review): string =>
    (review.kind === 'standard' ? '0' : '1') +
    createHmac('sha256', secret).update(`${run.digest} ${review.reviewerKey}`).digest('hex');
  return reviews
    .sort((a, b) => (place(a) < place(b) ? -1 : 1))
    .map((review, index) => ({ ...review, letter: letterAt(index) }));
}

/** Everything said about one run. Only a filtered table gives the whole row that this needs. */
export async function loadRunLabels(ctx: ProjectContext, run: Row.Run): Promise<RunLabels> {
  const { db, project } = ctx;
  const shown = UNFILTERED.alreadyShown;
  const stored = await db.$queryRaw<
    (Row.Review & Pick<ShownReview, 'kind'> & { name: string | null })[]
  >`
    SELECT v.*, u.name FROM ${shown.reviews} v LEFT JOIN "User" u ON u.id = v."userId"
    WHERE v."runId" = ${run.id} AND v.kind <> 'open'`;
  const reviews = withLetters(project, run, stored);
  const rulings = (await labelsOn(db, shown.rulings, [run.id])).reverse();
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
        ? (review.name ?? [review.source, review.annotator].filter(Boolean).join(', '))
        : null,
      answer: byLetter(draftSchema.parse(review.answer)),
    })),
    rulings: (await withBylines(db, rulings, named)).map((ruling) => ({
      ...ruling,
      answer: byLetter(answerSchema.parse(ruling.answer)),
      consensus: ruling.confirmedBy !== null,
      isYours: ruling.userId !== null && ruling.userId === ctx.userId,
    })),
    finalLabel: finalLabel && byLetter(finalLabel),
    triedSteps: await triedSteps(ctx, run),
    exclusionReason: run.exclusionReason,
    precedentNote: run.precedentNote,
    formerNote: run.formerNote,
    reviewRequest:
      disputed && run.extraWanted > 0
        ? { note: run.extraNote, waiting: run.extraWanted > extras }
        : null,
    referred: disputed && run.referral !== null,
    nobodyToRule: await runMeets(db, run.id, nobodyToRuleSql(project)),
    taxonomies: await projectTaxonomies(db, project.id),
  };
}

export const getRunLabels = operation(contracts.getRunLabels, async (ctx, input) => {
  const { id } = await findRun(ctx, input.run);
  const run = await runIn(ctx.db, openedRuns(ctx), id);
  await ctx.audit({ runId: id, ...(!run && { action: 'run.open' }) });
  const otherReadings = await ctx.db.$queryRaw<contracts.OtherReading[]>`
    SELECT o.digest AS run, link.newer,
      coalesce(r."exclusionReason", o."exclusionReason") IS NULL AS "bothCounted"
    FROM ${OTHER_READINGS} link JOIN ${RUNS} r ON r.id = link."runId" JOIN ${RUNS} o ON o.id = link.other
    WHERE r.id = ${id} ORDER BY o.id`;
  return {
    labels: run ? await loadRunLabels(ctx, run) : null,
    ...(otherReadings.length > 0 && { otherReadings }),
  };
});

export const openRunLabels = operation(contracts.openRunLabels, async (ctx, input) => {
  const { id } = await findRun(ctx, input.run);
  await unblind(ctx, { runIds: [id], what: 'This panel', confirmed: input.unblind });
  const run = await runIn(ctx.db, UNFILTERED.alreadyShown.runs, id);
  if (!run) throw new Refusal('not_found', `This project has no run ${input.run}.`);
  return loadRunLabels(ctx, run);
});
