import {
  DEFAULT_RESAMPLES,
  type BootstrapOptions,
  type Estimator,
  type Weights,
} from './bootstrap';
import { bootstrapCategories, tabulate, type Category, type PairTable } from './categories';
import { countPairs, type Pair, type StepUnit, type Unit } from './pairs';
import { undefinedStatistic, type Statistic } from './statistic';

/*
 * Krippendorff's alpha ("Computing Krippendorff's Alpha-Reliability", 2011), for any number of
 * reviewers and with gaps: 1 - (n - 1) * observed / expected, where both sum a distance over
 * pairs of values, the first within units and the second over all values.
 */

export function nominalAlphaMeasure(table: PairTable<Category>): Estimator {
  const totals = new Float64Array(table.categories.length);
  return (weights) => nominal(table, weights, totals);
}

export function nominalAlpha<T extends Category>(
  units: readonly Unit<T>[],
  options?: BootstrapOptions,
): Statistic {
  return bootstrapCategories(units, { alpha: nominalAlphaMeasure }, options).alpha;
}

/** With fewer units, an estimate can be too far from normal for the jackknife. */
const FEWEST_TO_JACKKNIFE = 100;

/** `nominalAlpha` for tables of many rows: by the jackknife, where that is sound and cheaper. */
export function quickNominalAlpha<T extends Category>(
  units: readonly Unit<T>[],
  options?: BootstrapOptions,
): Statistic {
  if (units.length >= FEWEST_TO_JACKKNIFE) {
    const { table, counts } = tabulate(units);
    const cheaper = counts.length < (options?.resamples ?? DEFAULT_RESAMPLES);
    const alpha = cheaper && jackknifeCoefficient(counts, nominalAlphaMeasure(table));
    if (alpha) return { ...alpha, n: countPairs(units) };
  }
  return nominalAlpha(units, options);
}

export function intervalAlpha(
  units: readonly Unit<number>[],
  options?: BootstrapOptions,
): Statistic {
  const alpha = (table: PairTable<number>): Estimator => {
    const values = Float64Array.from(table.categories);
    return (weights) => interval(table, weights, values);
  };
  return bootstrapCategories(units, { alpha }, options).alpha;
}

/** The ordinal distance between two values is the interval distance between their mid-ranks. */
export function ordinalAlpha(
  units: readonly Unit<number>[],
  options?: BootstrapOptions,
): Statistic {
  const alpha = (table: PairTable<number>): Estimator => {
    const totals = new Float64Array(table.categories.length);
    return (weights) => {
      countValues(table, weights, totals);
      let below = 0;
      const midRanks = totals.map((total) => (below += total) - total / 2);
      return interval(table, weights, midRanks);
    };
  };
  return bootstrapCategories(units, { alpha }, options).alpha;
}

/** Fills `totals` with how often each category is used. Returns the weight of pairs that differ. */
function countValues(table: PairTable<Category>, weights: Weights, totals: Float64Array): number {
  const { kind, a, b, share } = table;
  for (let c = 0; c < totals.length; c++) totals[c] = 0;
  let differing = 0;
  for (let i = 0; i < kind.length; i++) {
    const weight = (weights[kind[i] ?? 0] ?? 0) * (share[i] ?? 0);
    const x = a[i] ?? 0;
    const y = b[i] ?? 0;
    totals[x] = (totals[x] ?? 0) + weight;
    totals[y] = (totals[y] ?? 0) + weight;
    if (x !== y) differing += weight;
  }
  return differing;
}

function nominal(
  table: PairTable<Category>,
  weights: Weights,
  totals: Float64Array,
): number | null {
  const differing = countValues(table, weights, totals);
  let n = 0;
  let alike = 0;
  for (let c = 0; c < totals.length; c++) {
    const total = totals[c] ?? 0;
    n += total;
    alike += total * total;
  }
  return alike === n * n ? null : 1 - ((n - 1) * 2 * differing) / (n * n - alike);
}

/** Interval alpha, where `places` gives the numeric position of each category. */
function interval(table: PairTable<number>, weights: Weights, places: Float64Array): number | null {
  const { kind, a, b, share } = table;
  // Positions are measured from a value in the sample. That avoids rounding error, and gives
  // exactly 0 when all the values are equal.
  const drawn = kind.findIndex((at) => (weights[at] ?? 0) > 0);
  const origin = places[a[drawn] ?? 0] ?? 0;
  let n = 0;
  let sum = 0;
  let squares = 0;
  let gaps = 0;
  for (let i = 0; i < kind.length; i++) {
    const weight = (weights[kind[i] ?? 0] ?? 0) * (share[i] ?? 0);
    const x = (places[a[i] ?? 0] ?? 0) - origin;
    const y = (places[b[i] ?? 0] ?? 0) - origin;
    n += 2 * weight;
    sum += weight * (x + y);
    squares += weight * (x * x + y * y);
    gaps += weight * (x - y) * (x - y);
  }
  return squares === 0 ? null : 1 - ((n - 1) * gaps) / (n * squares - sum * sum);
}

/** Interval alpha on (step - 1) / (steps - 1). A run of one step has no position and is left out. */
export function alphaPosition(units: readonly StepUnit[], options?: BootstrapOptions): Statistic {
  const placed = units
    .filter((unit) => unit.stepCount > 1)
    .map(({ pairs, raters, stepCount }) => ({
      raters,
      pairs: pairs.map(([a, b]): Pair<number> => [
        (a - 1) / (stepCount - 1),
        (b - 1) / (stepCount - 1),
      ]),
    }));
  if (units.length > 0 && placed.length === 0) {
    return undefinedStatistic('every run has one step, so a step has no position');
  }
  return intervalAlpha(placed, options);
}

const NORMAL_975 = 1.959964;

/**
 * A coefficient between -1 and 1 with its 95% jackknife interval, taken on Fisher's z scale so that
 * it stays within those bounds. The sample holds `counts[i]` items of kind `i`, and costs one
 * estimate a kind. Null where the jackknife has no spread to measure.
 */
function jackknifeCoefficient(counts: number[], estimate: Estimator): Statistic | null {
  const weights = Int32Array.from(counts);
  const value = estimate(weights);
  if (value === null) return null;
  let n = 0;
  let sum = 0;
  let squares = 0;
  counts.forEach((count, kind) => {
    weights[kind] = count - 1;
    const shift = (estimate(weights) ?? NaN) - value;
    weights[kind] = count;
    n += count;
    sum += count * shift;
    squares += count * shift * shift;
  });
  const error = Math.sqrt(((n - 1) / n) * (squares - (sum * sum) / n));
  const margin = (NORMAL_975 * error) / (1 - value * value);
  if (!(margin > 0 && margin < Infinity)) return null;
  const z = Math.atanh(value);
  return { value, low: Math.tanh(z - margin), high: Math.tanh(z + margin), n };
}
