export type Pair<T> = readonly [T, T];

/**
 * The comparisons on one item, such as a run. Pairs on one item share their reviewers, so every
 * measure resamples whole units and reports the number of pairs as its n.
 */
export type Unit<T> = { pairs: Pair<T>[]; raters: number };

/** Every two of the values, each pair in the order given. */
export function allPairs<T>(values: readonly T[]): Pair<T>[] {
  const pairs: Pair<T>[] = [];
  for (let a = 0; a < values.length; a++) {
    for (let b = a + 1; b < values.length; b++) pairs.push([values[a] as T, values[b] as T]);
  }
  return pairs;
}

/** One value a reviewer, with null for a gap. */
export function unitOf<T>(values: readonly (T | null)[]): Unit<T> {
  const given = values.filter((value) => value !== null);
  return { pairs: allPairs(given), raters: given.length };
}

export function countPairs(units: readonly { pairs: readonly unknown[] }[]): number {
  return units.reduce((sum, unit) => sum + unit.pairs.length, 0);
}
