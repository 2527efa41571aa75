import { bootstrapMean, proportion } from '@/lib/core/stats/bootstrap';
import type { Statistic } from '@/lib/core/stats/statistic';
import { MISSING, type Prediction, type Predictions } from '../answers';
import type { Case, Truth } from '../corpus/cases';

export type Answered = Case & { prediction: Prediction };
export type Decided = Answered & { truth: Extract<Truth, { kind: 'decisive' }> };

export function answered(cases: Case[], predictions: Predictions): Answered[] {
  return cases.map((item) => ({ ...item, prediction: predictions.get(item.run.id) ?? MISSING }));
}

export function decided(items: Answered[]): Decided[] {
  return items.filter((item): item is Decided => item.truth.kind === 'decisive');
}

/** A successful run with no answer is neither blamed nor cleared, so it is left out. */
export function successful(items: Answered[]): Answered[] {
  return items.filter((item) => item.truth.kind === 'successful' && !item.prediction.failure);
}

export const NO_DECISIVE = 'no run has a decisive label';
export const NO_SUCCESSFUL = 'no successful run was answered';

type Grouped = { group: string };

/** The mean of a value over runs. The interval resamples whole tasks. */
export function meanOf<T extends Grouped>(
  items: T[],
  value: (item: T) => number,
  seed: number,
  whenEmpty: string,
): Statistic {
  const groups = items.map((item) => item.group);
  return bootstrapMean(items.map(value), { groups, seed, whenEmpty });
}

/**
 * The mean of a score from 0 to 1 over runs. When every score is 0, or every score is 1, a
 * bootstrap interval would have no width, so the exact binomial bound for that number of tasks is
 * used.
 */
export function shareOf<T extends Grouped>(
  items: T[],
  score: (item: T) => boolean | number,
  seed: number,
  whenEmpty = NO_DECISIVE,
): Statistic {
  const total = items.reduce((sum, item) => sum + Number(score(item)), 0);
  if (!items.length || (total > 0 && total < items.length)) {
    return meanOf(items, (item) => Number(score(item)), seed, whenEmpty);
  }
  const tasks = new Set(items.map((item) => item.group)).size;
  return { ...proportion(total && tasks, tasks), n: items.length };
}
