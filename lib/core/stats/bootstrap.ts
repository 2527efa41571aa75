import { groupBy } from '../group-by';
import { binomialQuantile, resampler } from './resample';
import { undefinedStatistic, type Statistic } from './statistic';

export const DEFAULT_SEED = 1;
export const DEFAULT_RESAMPLES = 2000;
const NOTHING = 'there is nothing to count';

export type BootstrapOptions = {
  seed?: number | string;
  resamples?: number;
  /** The reason to give when there are no items. */
  whenEmpty?: string;
};

/** How many times each kind of item is in a sample. */
export type Weights = Int32Array;

/** Computes a figure on a sample, or NaN or null for 0/0. */
export type Estimator = (weights: Weights) => number | null;

type Measure<T> = {
  /** Items with one key are interchangeable for this measure. */
  key(item: T): string | number;
  /** Takes one item of each kind. */
  prepare(kinds: T[]): Estimator;
  /** The reason to give when the figure is 0/0. */
  whenUndefined?: string;
};

/**
 * A figure with its seeded 95% percentile interval. Items are gathered into kinds and the kinds
 * sorted, so the result does not depend on the items' order. Resamples on which the figure is
 * undefined are left out of the interval.
 */
function bootstrap<T>(
  items: readonly T[],
  measure: Measure<T>,
  options: BootstrapOptions = {},
): Statistic {
  const kinds = [...groupBy(items, measure.key)].sort((a, b) => (a[0] < b[0] ? -1 : 1));
  return bootstrapCounts(
    kinds.map(([, alike]) => alike.length),
    { only: measure.prepare(kinds.flatMap(([, alike]) => alike.slice(0, 1))) },
    options,
    measure.whenUndefined,
  ).only;
}

const isDefined = (value: number | null): value is number => Number.isFinite(value);

/** Several figures on the same resamples of a sample that holds `counts[i]` items of kind `i`. */
export function bootstrapCounts<Name extends string>(
  counts: number[],
  estimators: Record<Name, Estimator>,
  { seed = DEFAULT_SEED, resamples = DEFAULT_RESAMPLES, whenEmpty }: BootstrapOptions = {},
  whenUndefined = 'the denominator is zero',
): Record<Name, Statistic> {
  const n = counts.reduce((sum, count) => sum + count, 0);
  const figures = Object.entries<Estimator>(estimators).map(([name, estimate]) => ({
    name,
    estimate,
    value: n > 0 ? estimate(Int32Array.from(counts)) : null,
    estimates: [] as number[],
  }));

  const defined = figures.filter(({ value }) => isDefined(value));
  const draw = resampler(counts, seed);
  for (let i = 0; n > 1 && defined.length > 0 && i < resamples; i++) {
    const weights = draw();
    for (const { estimate, estimates } of defined) {
      const resampled = estimate(weights);
      if (isDefined(resampled)) estimates.push(resampled);
    }
  }

  const reason = n === 0 ? (whenEmpty ?? NOTHING) : whenUndefined;
  const statistics = figures.map(({ name, value, estimates }) => {
    if (!isDefined(value)) return [name, undefinedStatistic(reason, n)];
    const sorted = Float64Array.from(estimates).sort();
    return [name, { value, low: quantile(sorted, 0.025), high: quantile(sorted, 0.975), n }];
  });
  return Object.fromEntries(statistics) as Record<Name, Statistic>;
}

/**
 * `hits` out of `n`. Resampled hits are binomial, so the percentiles that endless resampling would
 * reach are computed outright and need no seed. With no hit or no miss every resample is the same,
 * which would claim certainty, so those cases get the exact bound (Clopper and Pearson, 1934).
 */
export function proportion(hits: number, n: number, options: BootstrapOptions = {}): Statistic {
  if (n === 0) return undefinedStatistic(options.whenEmpty ?? NOTHING);
  if (hits === 0) return { value: 0, low: 0, high: 1 - 0.025 ** (1 / n), n };
  if (hits === n) return { value: 1, low: 0.025 ** (1 / n), high: 1, n };
  const bound = (fraction: number) => binomialQuantile(n, hits / n, fraction) / n;
  return { value: hits / n, low: bound(0.025), high: bound(0.975), n };
}

export type GroupedOptions = BootstrapOptions & {
  /** A group for each item, such as its task. Whole groups are then resampled. */
  groups?: readonly string[];
  whenUndefined?: string;
};

/**
 * Any figure that is a function of column sums, such as a ratio or an F1 score. Each item is a row
 * of numbers; `n` counts the rows.
 */
export function bootstrapSums(
  rows: readonly (readonly number[])[],
  estimate: (sums: Float64Array) => number | null,
  options: GroupedOptions = {},
): Statistic {
  const statistic = bootstrap(
    options.groups ? sumByGroup(rows, options.groups) : rows,
    {
      key: (row) => row.join(),
      whenUndefined: options.whenUndefined,
      prepare(kinds) {
        const columns = (kinds[0] ?? []).map((_, at) =>
          Float64Array.from(kinds.map((row) => row[at] ?? 0)),
        );
        const sums = new Float64Array(columns.length);
        return (weights) => {
          columns.forEach((column, at) => (sums[at] = weightedSum(column, weights)));
          return estimate(sums);
        };
      },
    },
    options,
  );
  return { ...statistic, n: rows.length };
}

/** The mean of one number an item; pass 1 and 0 for hits and misses. */
export function bootstrapMean(values: readonly number[], options: GroupedOptions = {}): Statistic {
  if (options.groups) {
    const rows = values.map((value) => [value, 1]);
    return bootstrapSums(rows, ([sum = 0, count = 0]) => sum / count, options);
  }
  return bootstrap(
    values,
    {
      key: (value) => value,
      prepare(kinds) {
        const column = Float64Array.from(kinds);
        return (weights) => weightedSum(column, weights) / values.length;
      },
    },
    options,
  );
}

function weightedSum(values: Float64Array, weights: Weights): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += (values[i] ?? 0) * (weights[i] ?? 0);
  return sum;
}

function sumByGroup(rows: readonly (readonly number[])[], groups: readonly string[]): number[][] {
  if (groups.length !== rows.length) throw new Error('Each item needs exactly one group');
  const members = groupBy(rows, (_, at) => groups[at]);
  // Sorted first, because a floating-point sum depends on the order of its terms.
  return [...members.values()].map((group) =>
    (group[0] ?? []).map((_, at) =>
      group
        .map((row) => row[at] ?? 0)
        .sort((a, b) => a - b)
        .reduce((sum, value) => sum + value, 0),
    ),
  );
}

/** The median of all the values. Each inner list is resampled as a whole. */
export function bootstrapMedian(
  groups: readonly (readonly number[])[],
  options?: BootstrapOptions,
): Statistic {
  const filled = groups.filter((group) => group.length > 0);
  const n = filled.reduce((sum, group) => sum + group.length, 0);
  const statistic = bootstrap(
    filled,
    {
      key: (group) =>
        n === filled.length ? (group[0] ?? 0) : group.toSorted((a, b) => a - b).join(),
      prepare(kinds) {
        const entries = kinds
          .flatMap((group, kind) => group.map((value) => ({ value, kind })))
          .sort((a, b) => a.value - b.value);
        return (weights) => {
          const half = entries.reduce((sum, { kind }) => sum + (weights[kind] ?? 0), 0) / 2;
          let seen = 0;
          let lower: number | null = null;
          for (const { value, kind } of entries) {
            seen += weights[kind] ?? 0;
            if (seen >= half) lower ??= value;
            if (seen > half) return ((lower ?? value) + value) / 2;
          }
          return null;
        };
      },
    },
    options,
  );
  return { ...statistic, n };
}

/** Interpolates linearly between the ranks of an ascending list, as NumPy and R do by default. */
export function quantile(sorted: ArrayLike<number>, fraction: number): number | null {
  const rank = (sorted.length - 1) * fraction;
  const below = sorted[Math.floor(rank)];
  const above = sorted[Math.ceil(rank)];
  if (below === undefined || above === undefined) return null;
  return below + (above - below) * (rank - Math.floor(rank));
}
