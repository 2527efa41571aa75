import { bootstrap, type BootstrapOptions, type Weights } from './bootstrap';
import type { Statistic } from './statistic';
import { countPairs, type Pair, type Unit } from './unit';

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

/** Bootstraps a chance-corrected measure, which is 0/0 when only one category is ever used. */
export function bootstrapCategories<T extends Category>(
  units: readonly Unit<T>[],
  prepare: (table: PairTable<T>) => (weights: Weights) => number | null,
  options?: BootstrapOptions,
): Statistic {
  const used = new Set<T>();
  for (const { pairs } of units) for (const pair of pairs) used.add(pair[0]).add(pair[1]);
  const categories = [...used].sort((a, b) => (a < b ? -1 : 1));
  const codes = new Map(categories.map((category, code) => [category, code]));
  const size = categories.length;

  // A pair becomes one number, and a larger unit its raters and sorted pairs as text.
  const cellOf = (pair: Pair<T>) => (codes.get(pair[0]) ?? 0) * size + (codes.get(pair[1]) ?? 0);
  const paired = units.filter((unit) => unit.pairs.length > 0);
  const onlyTwos = paired.every((unit) => unit.pairs.length === 1);
  const keys = paired.map(({ pairs, raters }) =>
    onlyTwos && pairs[0]
      ? cellOf(pairs[0])
      : [raters, ...pairs.map(cellOf).sort((x, y) => x - y)].join(),
  );
  const decode = (key: string | number) => {
    const [raters = 2, ...cells] = typeof key === 'number' ? [2, key] : key.split(',').map(Number);
    return { raters, cells };
  };

  const statistic = bootstrap(
    keys,
    {
      key: (key) => key,
      whenUndefined: 'every answer is the same, so chance alone would give full agreement',
      prepare(distinct) {
        const kinds = distinct.map(decode);
        const length = kinds.reduce((sum, unit) => sum + unit.cells.length, 0);
        const kind = new Int32Array(length);
        const a = new Int32Array(length);
        const b = new Int32Array(length);
        const share = new Float64Array(length);
        let row = 0;
        kinds.forEach(({ raters, cells }, at) => {
          for (const cell of cells) {
            kind[row] = at;
            a[row] = Math.floor(cell / size);
            b[row] = cell % size;
            share[row++] = raters / (2 * cells.length);
          }
        });
        return prepare({ categories, kind, a, b, share });
      },
    },
    options,
  );
  return { ...statistic, n: countPairs(units) };
}
