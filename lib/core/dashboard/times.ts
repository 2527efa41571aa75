import { quantile } from '../stats/bootstrap';
import { binomialQuantile } from '../stats/resample';
import { undefinedStatistic, type Statistic } from '../stats/statistic';

/** How many reviews took this many seconds. */
export interface Timed {
  seconds: number | null;
  count: number;
}

/** The median with its distribution-free interval, between two ranks. That takes six reviews. */
export function medianSeconds(cells: readonly Timed[]): Statistic {
  const times = Float64Array.from(
    cells.flatMap(({ seconds, count }) =>
      seconds === null ? [] : Array<number>(count).fill(seconds),
    ),
  ).sort();
  const n = times.length;
  if (n === 0) return undefinedStatistic('no review has been timed');
  const rank = binomialQuantile(n, 0.5, 0.025);
  return {
    value: quantile(times, 0.5),
    low: times[rank - 1] ?? null,
    high: times[n - rank] ?? null,
    n,
  };
}
