import { nominalAlphaMeasure } from './alpha';
import { bootstrapSums, type BootstrapOptions, type Estimator, type Weights } from './bootstrap';
import { bootstrapCategories, type Category, type PairTable } from './categories';
import { countPairs, type StepUnit, type Unit } from './pairs';
import type { Statistic } from './statistic';

/**
 * Cohen's kappa (1960), unweighted, in which the first of each pair is one rater and the second the
 * other; and nominal alpha, which costs little more on the same resamples.
 */
export function kappaAndAlpha<T extends Category>(
  units: readonly Unit<T>[],
  options?: BootstrapOptions,
): { kappa: Statistic; alpha: Statistic } {
  return bootstrapCategories(units, { kappa: kappaMeasure, alpha: nominalAlphaMeasure }, options);
}

function kappaMeasure(table: PairTable<Category>): Estimator {
  const first = new Float64Array(table.categories.length);
  const second = new Float64Array(table.categories.length);
  return (weights) => kappa(table, weights, first.fill(0), second.fill(0));
}

/** `first` and `second` receive each rater's total for each category. */
function kappa(
  { kind, a, b }: PairTable<Category>,
  weights: Weights,
  first: Float64Array,
  second: Float64Array,
): number | null {
  let n = 0;
  let same = 0;
  for (let i = 0; i < kind.length; i++) {
    const weight = weights[kind[i] ?? 0] ?? 0;
    const x = a[i] ?? 0;
    const y = b[i] ?? 0;
    first[x] = (first[x] ?? 0) + weight;
    second[y] = (second[y] ?? 0) + weight;
    n += weight;
    if (x === y) same += weight;
  }
  let chance = 0;
  for (let c = 0; c < first.length; c++) chance += (first[c] ?? 0) * (second[c] ?? 0);
  // The sums are whole numbers, so the test for 0/0 is exact.
  return chance === n * n ? null : (n * same - chance) / (n * n - chance);
}

/** (exact - chance) / (1 - chance), where chance is the mean of 1 / steps: a uniform guess. */
export function kappaByLength(units: readonly StepUnit[], options?: BootstrapOptions): Statistic {
  const rows = units
    .filter((unit) => unit.pairs.length > 0)
    .map(({ pairs, stepCount }) => [
      pairs.filter(([a, b]) => a === b).length,
      pairs.length,
      pairs.length / stepCount,
    ]);
  const statistic = bootstrapSums(
    rows,
    ([same = 0, n = 0, chance = 0]) => (same - chance) / (n - chance),
    { ...options, whenUndefined: 'every run has one step, so reviewers cannot differ' },
  );
  return { ...statistic, n: countPairs(units) };
}
