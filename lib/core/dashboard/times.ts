import { z } from 'zod';
import { proportion, quantile } from '../stats/bootstrap';
import { binomialQuantile } from '../stats/resample';
import { statisticSchema, undefinedStatistic, type Statistic } from '../stats/statistic';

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

export interface ArmCell extends Timed {
  assisted: boolean;
  /** Whether the review's decisive step is the suggested one; null where none was suggested. */
  matches: boolean | null;
}

const armSchema = z.object({
  reviews: z.number(),
  medianSeconds: statisticSchema,
  /** In the blind arm, the suggestion is the one that another reviewer of the run was shown. */
  suggestedStep: statisticSchema,
});

export const armsSchema = z.object({ assisted: armSchema, blind: armSchema });
export type Arms = z.infer<typeof armsSchema>;

/** Null when no review was assisted. */
export function compareArms(cells: readonly ArmCell[]): Arms | null {
  if (!cells.some((cell) => cell.assisted)) return null;
  const arm = (assisted: boolean, whenEmpty: string) => {
    const own = cells.filter((cell) => cell.assisted === assisted);
    const count = (...matches: ArmCell['matches'][]) =>
      own.reduce((sum, cell) => sum + (matches.includes(cell.matches) ? cell.count : 0), 0);
    return {
      reviews: count(true, false, null),
      medianSeconds: medianSeconds(own),
      suggestedStep: proportion(count(true), count(true, false), { whenEmpty }),
    };
  };
  return {
    assisted: arm(true, 'no suggestion named a step'),
    blind: arm(false, 'no run has both a blind review and a suggested step'),
  };
}
