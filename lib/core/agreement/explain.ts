import type { Coverage } from '../api/agreement';
import { formatCount, plural } from '../format';
import type { Summary } from './summary';

export function explainHidden(hiddenRuns: number): string | null {
  if (hiddenRuns === 0) return null;
  return `These figures leave out ${plural(hiddenRuns, 'run')} that you may still review or that others have yet to finish, so that you stay blind.`;
}

export function explainNoPairs(coverage: Coverage): string {
  const { awaitingReview, single, unqueued, hiddenRuns, agreed, ruled, awaitingAdjudication } =
    coverage;
  const causes = [
    awaitingReview > 0 && `Runs still waiting for a review: ${formatCount(awaitingReview)}.`,
    single > 0 && `Runs for which the policy asks only one review: ${formatCount(single)}.`,
    unqueued > 0 && `Runs that are not queued for review: ${formatCount(unqueued)}.`,
    hiddenRuns > 0 && `Runs kept from you while you may review them: ${formatCount(hiddenRuns)}.`,
    agreed + ruled + awaitingAdjudication > 0 && 'The other runs have no pair of this kind.',
  ].filter(Boolean);
  const rule = 'A pair is two reviews of a run whose reviews are all in.';
  return [rule, ...(causes.length ? causes : ['Import runs and invite two annotators.'])].join(' ');
}

export function explainLeftOut({ pairs, decisivePairs, leftOutPairs }: Summary): string {
  if (leftOutPairs === 0)
    return 'Both verdicts are decisive in every pair, so the step figures leave none out.';
  return `Step figures use the ${formatCount(decisivePairs)} of ${plural(pairs, 'pair')} in which both verdicts are decisive, which leaves out ${formatCount(leftOutPairs)}.`;
}

export function explainMethod({ method }: Summary): string {
  return `Intervals are 95% percentile bootstrap intervals over runs (${formatCount(method.resamples)} resamples, seed ${method.seed}, or the exact binomial limit for a plain share); n counts pairs.`;
}
