import type { LeadTimePoint } from '@/lib/core/evaluation/report';
import { THRESHOLDS } from '../answers';
import { decided, meanOf, NO_DECISIVE, NO_SUCCESSFUL, shareOf, type Answered } from './sample';

/** At each threshold only the first commitment counts: a harness would have acted on it. */
export function leadTime(all: Answered[], seed: number): LeadTimePoint[] {
  if (!all.some((item) => item.prediction.commitments)) return [];
  const failed = decided(all);
  const fine = all.filter(({ truth }) => truth.kind === 'successful');
  return THRESHOLDS.map((threshold, level) => {
    const runs = failed.map(({ run, group, truth, prediction }) => {
      const first = prediction.commitments?.[level];
      const left = first ? run.steps.length - first.at : 0;
      return { group, left, committed: Boolean(first), right: first?.step === truth.step };
    });
    const right = runs.filter((run) => run.right);
    const alarmed = (item: Answered) => Boolean(item.prediction.commitments?.[level]);
    return {
      threshold,
      committed: shareOf(runs, (run) => run.committed, seed),
      exact: shareOf(runs, (run) => run.right, seed),
      lead: meanOf(runs, (run) => run.left, seed, NO_DECISIVE),
      leadWhenRight: meanOf(right, (run) => run.left, seed, 'no commitment was right'),
      falseAlarms: shareOf(fine, alarmed, seed, NO_SUCCESSFUL),
    };
  });
}
