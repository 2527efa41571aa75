import { bootstrapMean, bootstrapSums, type BootstrapOptions } from './bootstrap';
import type { Statistic } from './statistic';
import { countPairs, type Unit } from './unit';

/** The mean over pairs of a score, such as the distance between two steps. */
export function meanOfPairs<T>(
  units: readonly Unit<T>[],
  score: (a: T, b: T) => number,
  options?: BootstrapOptions,
): Statistic {
  const scores = units
    .filter((unit) => unit.pairs.length > 0)
    .map(({ pairs }) => pairs.map(([a, b]) => score(a, b)));
  const n = countPairs(units);
  if (n === scores.length) return bootstrapMean(scores.flat(), options);
  const rows = scores.map((unit) => [
    unit.sort((a, b) => a - b).reduce((sum, value) => sum + value),
    unit.length,
  ]);
  return { ...bootstrapSums(rows, ([sum = 0, count = 0]) => sum / count, options), n };
}
