import { bootstrapSums, proportion, type BootstrapOptions } from './bootstrap';
import type { Statistic } from './statistic';
import type { Unit } from './unit';

/** The share of pairs that pass a test. */
export function shareOfPairs<T>(
  units: readonly Unit<T>[],
  passes: (a: T, b: T) => boolean,
  options?: BootstrapOptions,
): Statistic {
  const hitsIn = ({ pairs }: Unit<T>) => {
    let passed = 0;
    for (const pair of pairs) if (passes(pair[0], pair[1])) passed++;
    return passed;
  };
  let hits = 0;
  let n = 0;
  let independent = true;
  for (const unit of units) {
    hits += hitsIn(unit);
    n += unit.pairs.length;
    independent &&= unit.pairs.length <= 1;
  }
  if (independent) return proportion(hits, n, options);
  const paired = units.filter((unit) => unit.pairs.length > 0);
  // The exact bound counts units, because the pairs within one are not independent.
  if (hits === 0 || hits === n) {
    return { ...proportion(hits === 0 ? 0 : paired.length, paired.length), n };
  }
  const rows = paired.map((unit) => [hitsIn(unit), unit.pairs.length]);
  return { ...bootstrapSums(rows, ([passed = 0, all = 0]) => passed / all, options), n };
}

export function exactAgreement<T>(
  units: readonly Unit<T>[],
  options?: BootstrapOptions,
): Statistic {
  return shareOfPairs(units, (a, b) => a === b, options);
}

export function agreementWithin(
  units: readonly Unit<number>[],
  tolerance: number,
  options?: BootstrapOptions,
): Statistic {
  return shareOfPairs(units, (a, b) => Math.abs(a - b) <= tolerance, options);
}
