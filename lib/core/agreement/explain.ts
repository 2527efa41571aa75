import { formatCount, plural } from '../format';
import { explainHeldBack } from '../protocol/policy-effect';
import type { Coverage } from './report';
import type { Summary } from './summary';

export function explainHidden({
  hiddenRuns,
  heldBack,
}: Pick<Coverage, 'hiddenRuns' | 'heldBack'>): string | null {
  const blind = hiddenRuns - heldBack;
  const sentences = [
    blind > 0 &&
      `These figures leave out ${plural(blind, 'run')} that you may still review or that others have yet to finish, so that you stay blind.`,
    explainHeldBack(heldBack),
  ];
  return sentences.filter(Boolean).join(' ') || null;
}

/** "3 runs: 2 in review, 1 excluded", or null for none. */
export function listOmitted(causes: [runs: number, cause: string][]): string | null {
  const present = causes.filter(([runs]) => runs > 0);
  if (present.length === 0) return null;
  const total = present.reduce((sum, [runs]) => sum + runs, 0);
  const parts = present.map(([runs, cause]) => `${formatCount(runs)} ${cause}`);
  return `${plural(total, 'run')}: ${parts.join(', ')}`;
}

/** The runs that the viewer knows of and that are in no figure, or in the figures only in part. */
export function explainCoverage({ withoutPair, reopenedWithPairs }: Coverage): string | null {
  const omitted = listOmitted([
    [withoutPair.awaitingReview, 'awaiting a review'],
    [withoutPair.oneReview, 'closed with fewer than two reviews'],
    [withoutPair.unqueued, 'not queued'],
    [withoutPair.excluded, 'excluded'],
  ]);
  const sentences = [
    omitted && `A run needs two reviews to be compared, so every figure leaves out ${omitted}.`,
    reopenedWithPairs > 0 &&
      `On ${plural(reopenedWithPairs, 'run')} sent back for more reviews, the finished pairs count, and the new reviews will once they are all in.`,
  ];
  return sentences.filter(Boolean).join(' ') || null;
}

export function explainNoPairs(coverage: Coverage): string {
  const { heldBack, hiddenRuns, awaitingReview, single, unqueued } = coverage;
  const finished = coverage.agreed + coverage.ruled + coverage.awaitingAdjudication;
  const causes = [
    awaitingReview > 0 && `Runs still waiting for a review: ${formatCount(awaitingReview)}.`,
    single > 0 && `Runs for which the policy asks only one review: ${formatCount(single)}.`,
    unqueued > 0 && `Runs that are not queued for review: ${formatCount(unqueued)}.`,
    hiddenRuns > heldBack &&
      `Runs hidden from you because you may still review them: ${formatCount(hiddenRuns - heldBack)}.`,
    explainHeldBack(heldBack),
    finished > 0 && 'The other runs have no pair of this kind.',
  ].filter(Boolean);
  const rule = 'A pair is two reviews of a run whose reviews are all in.';
  return [rule, ...(causes.length ? causes : ['Import runs and invite two annotators.'])].join(' ');
}

export function explainLeftOut({ pairs, decisivePairs, leftOutPairs }: Summary): string {
  if (leftOutPairs === 0)
    return 'Both verdicts are decisive in every pair, so the step figures use them all.';
  return `Step figures use the ${formatCount(decisivePairs)} of ${plural(pairs, 'pair')} in which both verdicts are decisive, which leaves out ${formatCount(leftOutPairs)}.`;
}

/** What the two lenient step figures count, or null when there are no pairs for them. */
export function explainLeniency({ decisivePairs, pairsWithAlternatives }: Summary): string | null {
  if (decisivePairs === 0) return null;
  const listed = pairsWithAlternatives
    ? `Alternatives were listed in ${formatCount(pairsWithAlternatives)} of ${plural(decisivePairs, 'pair')}.`
    : 'No review in these pairs lists an alternative.';
  return `Same turn also counts two steps of one decision of the agent. With alternatives also counts a step that the other reviewer listed as equally defensible. ${listed}`;
}

export function explainMethod({ method }: Summary): string {
  return `Intervals are 95% percentile bootstrap intervals over runs (${formatCount(method.resamples)} resamples, seed ${method.seed}, or the exact binomial limit for a plain share); n counts pairs.`;
}
