import type { BootstrapOptions } from './bootstrap';
import { meanOfPairs } from './mean-of-pairs';
import type { Statistic } from './statistic';
import type { Unit } from './unit';

/** The mean Jaccard index. Two empty sets are 0/0, so such a pair is left out. */
export function setOverlap<T>(
  units: readonly Unit<readonly T[]>[],
  options?: BootstrapOptions,
): Statistic {
  const defined = units.map((unit) => ({
    ...unit,
    pairs: unit.pairs.filter(([a, b]) => a.length + b.length > 0),
  }));
  const jaccard = (a: readonly T[], b: readonly T[]) =>
    new Set(a.filter((member) => b.includes(member))).size / new Set([...a, ...b]).size;
  return meanOfPairs(defined, jaccard, options);
}
