import { bootstrapMean, bootstrapSums, proportion, type BootstrapOptions } from './bootstrap';
import type { Statistic } from './statistic';

export type Pair<T> = readonly [T, T];

/**
 * The comparisons on one item, such as a run. Pairs on one item share their reviewers, so every
 * measure resamples whole units and reports the number of pairs as its n.
 */
export type Unit<T> = { pairs: Pair<T>[]; raters: number };
export type StepUnit = Unit<number> & { stepCount: number };

/** Every two of the values, each pair in the order given. */
export function allPairs<T>(values: readonly T[]): Pair<T>[] {
  const pairs: Pair<T>[] = [];
  for (let a = 0; a < values.length; a++) {
    for (let b = a + 1; b < values.length; b++) pairs.push([values[a] as T, values[b] as T]);
  }
  return pairs;
}

export function countPairs(units: readonly { pairs: readonly unknown[] }[]): number {
  return units.reduce((sum, unit) => sum + unit.pairs.length, 0);
}

/** The share of comparisons that pass a test. Each list holds those of one unit. */
export function shareOfTests<T>(
  units: readonly (readonly T[])[],
  passes: (comparison: T) => boolean,
  options?: BootstrapOptions,
): Statistic {
  const hitsIn = (unit: readonly T[]) => {
    let passed = 0;
    for (const comparison of unit) if (passes(comparison)) passed++;
    return passed;
  };
  let hits = 0;
  let n = 0;
  let independent = true;
  for (const unit of units) {
    hits += hitsIn(unit);
    n += unit.length;
    independent &&= unit.length <= 1;
  }
  if (independent) return proportion(hits, n, options);
  const paired = units.filter((unit) => unit.length > 0);
  // The exact bound counts units, because the pairs within one are not independent.
  if (hits === 0 || hits === n) {
    return { ...proportion(hits === 0 ? 0 : paired.length, paired.length), n };
  }
  const rows = paired.map((unit) => [hitsIn(unit), unit.length]);
  return { ...bootstrapSums(rows, ([passed = 0, all = 0]) => passed / all, options), n };
}

/** The share of pairs that pass a test. */
export function shareOfPairs<T>(
  units: readonly Unit<T>[],
  passes: (a: T, b: T) => boolean,
  options?: BootstrapOptions,
): Statistic {
  const lists = units.map((unit) => unit.pairs);
  return shareOfTests(lists, (pair) => passes(pair[0], pair[1]), options);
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
