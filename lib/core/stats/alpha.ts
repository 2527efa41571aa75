import type { BootstrapOptions, Weights } from './bootstrap';
import { bootstrapCategories, type Category, type PairTable } from './categories';
import type { Statistic } from './statistic';
import type { Unit } from './unit';

/*
 * Krippendorff's alpha ("Computing Krippendorff's Alpha-Reliability", 2011), for any number of
 * reviewers and with gaps: 1 - (n - 1) * observed / expected, where both sum a distance over
 * pairs of values, the first within units and the second over all values.
 */

export function nominalAlpha<T extends Category>(
  units: readonly Unit<T>[],
  options?: BootstrapOptions,
): Statistic {
  return bootstrapCategories(units, (table) => estimator(table, null), options);
}

export function intervalAlpha(
  units: readonly Unit<number>[],
  options?: BootstrapOptions,
): Statistic {
  const prepare = (table: PairTable<number>) => {
    const values = Float64Array.from(table.categories);
    return estimator(table, () => values);
  };
  return bootstrapCategories(units, prepare, options);
}

/** The ordinal distance between two values is the interval distance between their mid-ranks. */
export function ordinalAlpha(
  units: readonly Unit<number>[],
  options?: BootstrapOptions,
): Statistic {
  const midRanks = (totals: Float64Array) => {
    let below = 0;
    return totals.map((total) => (below += total) - total / 2);
  };
  return bootstrapCategories(units, (table) => estimator(table, midRanks), options);
}

/** `place` puts the categories on a line, given how often each is used; null means nominal. */
function estimator(
  table: PairTable<Category>,
  place: ((totals: Float64Array) => Float64Array) | null,
): (weights: Weights) => number | null {
  const totals = new Float64Array(table.categories.length);
  return (weights) => {
    const n = countValues(table, weights, totals);
    const first = totals.findIndex((total) => total > 0);
    if (first === totals.findLastIndex((total) => total > 0)) return null;
    const places = place?.(totals) ?? null;
    return 1 - ((n - 1) * observed(table, weights, places)) / expected(totals, n, places);
  };
}

function countValues(table: PairTable<Category>, weights: Weights, totals: Float64Array): number {
  const { kind, a, b, share } = table;
  totals.fill(0);
  let n = 0;
  for (let i = 0; i < kind.length; i++) {
    const weight = (weights[kind[i] ?? 0] ?? 0) * (share[i] ?? 0);
    const x = a[i] ?? 0;
    const y = b[i] ?? 0;
    totals[x] = (totals[x] ?? 0) + weight;
    totals[y] = (totals[y] ?? 0) + weight;
    n += weight;
  }
  return 2 * n;
}

function observed(table: PairTable<Category>, weights: Weights, places: Float64Array | null) {
  const { kind, a, b, share } = table;
  let sum = 0;
  for (let i = 0; i < kind.length; i++) {
    const x = a[i] ?? 0;
    const y = b[i] ?? 0;
    const gap = places ? (places[x] ?? 0) - (places[y] ?? 0) : Number(x !== y);
    sum += (weights[kind[i] ?? 0] ?? 0) * (share[i] ?? 0) * gap * gap;
  }
  return 2 * sum;
}

function expected(totals: Float64Array, n: number, places: Float64Array | null): number {
  if (!places) {
    let alike = 0;
    for (let c = 0; c < totals.length; c++) alike += (totals[c] ?? 0) * (totals[c] ?? 0);
    return n * n - alike;
  }
  let mean = 0;
  for (let c = 0; c < totals.length; c++) mean += (totals[c] ?? 0) * (places[c] ?? 0);
  mean /= n;
  let spread = 0;
  for (let c = 0; c < totals.length; c++) {
    const gap = (places[c] ?? 0) - mean;
    spread += (totals[c] ?? 0) * gap * gap;
  }
  return 2 * n * spread;
}
