import { bootstrapSums, type BootstrapOptions } from './bootstrap';
import type { Statistic } from './statistic';
import { countPairs, type Unit } from './unit';

export type StepUnit = Unit<number> & { stepCount: number };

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
