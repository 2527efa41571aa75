import { bootstrap, type BootstrapOptions } from './bootstrap';
import type { Statistic } from './statistic';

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
