import { bootstrapCounts, type BootstrapOptions, type Estimator } from './bootstrap';
import { countPairs, type Unit } from './pairs';
import type { Statistic } from './statistic';

export type Category = string | number;

/** The pairs of the distinct units, in columns. `a` and `b` index `categories`, which ascend. */
export type PairTable<T> = {
  categories: T[];
  /** The index of the pair's unit in a resample's weights. */
  kind: Int32Array;
  a: Int32Array;
  b: Int32Array;
  /** Half the unit's raters over its pairs: Krippendorff's 1 / (m - 1) when all are paired. */
  share: Float64Array;
};

export type CategoryMeasure<T> = (table: PairTable<T>) => Estimator;

/** The categories in use, and every pair as one number: its cell in a table of A against B. */
function encode<T extends Category>(
  units: readonly Unit<T>[],
): { categories: T[]; cells: Float64Array } {
  const seen = new Map<T, number>();
  const values = new Int32Array(2 * countPairs(units));
  let at = 0;
  for (const { pairs } of units) {
    for (const pair of pairs) {
      for (const value of pair) {
        let index = seen.get(value);
        if (index === undefined) seen.set(value, (index = seen.size));
        values[at++] = index;
      }
    }
  }
  const categories = [...seen.keys()].sort((a, b) => (a < b ? -1 : 1));
  const codes = new Int32Array(categories.length);
  categories.forEach((category, code) => (codes[seen.get(category) ?? 0] = code));
  const codeAt = (place: number) => codes[values[place] ?? 0] ?? 0;
  const cells = new Float64Array(values.length / 2);
  for (let i = 0; i < cells.length; i++) cells[i] = codeAt(2 * i) * seen.size + codeAt(2 * i + 1);
  return { categories, cells };
}

type Kind = { raters: number; cells: number[]; count: number };

/** The distinct units, in an order that does not depend on the order given. */
function kindsOf(units: readonly Unit<Category>[], cells: Float64Array): Kind[] {
  const kinds: Kind[] = [];
  if (units.every(({ pairs }) => pairs.length <= 1)) {
    let last: Kind | undefined;
    for (const cell of cells.sort()) {
      if (last?.cells[0] === cell) last.count++;
      else kinds.push((last = { raters: 2, cells: [cell], count: 1 }));
    }
    return kinds;
  }
  const byKey = new Map<string, Kind>();
  let at = 0;
  for (const { pairs, raters } of units) {
    if (pairs.length === 0) continue;
    const own = [...cells.subarray(at, (at += pairs.length)).sort()];
    const key = [raters, ...own].join();
    byKey.set(key, { raters, cells: own, count: 1 + (byKey.get(key)?.count ?? 0) });
  }
  return [...byKey].sort((x, y) => (x[0] < y[0] ? -1 : 1)).map(([, kind]) => kind);
}

function pairTable<T>(categories: T[], kinds: Kind[]): PairTable<T> {
  const length = kinds.reduce((sum, { cells }) => sum + cells.length, 0);
  const kind = new Int32Array(length);
  const a = new Int32Array(length);
  const b = new Int32Array(length);
  const share = new Float64Array(length);
  let row = 0;
  kinds.forEach(({ raters, cells }, at) => {
    for (const cell of cells) {
      kind[row] = at;
      a[row] = Math.floor(cell / categories.length);
      b[row] = cell % categories.length;
      share[row++] = raters / (2 * cells.length);
    }
  });
  return { categories, kind, a, b, share };
}

/** The distinct units, and how often each occurs. */
export function tabulate<T extends Category>(
  units: readonly Unit<T>[],
): { table: PairTable<T>; counts: number[] } {
  const { categories, cells } = encode(units);
  const kinds = kindsOf(units, cells);
  return { table: pairTable(categories, kinds), counts: kinds.map(({ count }) => count) };
}

/** Bootstraps chance-corrected measures, which are 0/0 when only one category is ever used. */
export function bootstrapCategories<T extends Category, Name extends string>(
  units: readonly Unit<T>[],
  measures: Record<Name, CategoryMeasure<T>>,
  options?: BootstrapOptions,
): Record<Name, Statistic> {
  const { table, counts } = tabulate(units);
  const estimators = Object.entries<CategoryMeasure<T>>(measures).map(([name, measure]) => [
    name,
    measure(table),
  ]);
  const statistics = bootstrapCounts(
    counts,
    Object.fromEntries(estimators) as Record<Name, Estimator>,
    options,
    'every answer is the same, so chance alone would give full agreement',
  );
  for (const statistic of Object.values<Statistic>(statistics)) statistic.n = countPairs(units);
  return statistics;
}
