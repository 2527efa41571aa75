import { groupBy } from '../group-by';
import { seededFill } from '../random';
import { DEFAULT_RESAMPLES } from './bootstrap';
import { undefinedStatistic, type Statistic } from './statistic';

export interface Point {
  x: number;
  y: number;
  /** Points are compared only with others of their stratum. */
  stratum: string;
  /** The points of a group, such as a task, are resampled together. */
  group: string;
}

/** Sums of squares below this are rounding error. */
const NOTHING = 1e-12;

const sumOf = <T>(items: T[], value: (item: T) => number): number =>
  items.reduce((sum, item) => sum + value(item), 0);

/** Each point less its stratum's means. A stratum with a single `x` says nothing of a slope. */
function centred(points: Point[]): Point[] {
  return [...groupBy(points, ({ stratum }) => stratum).values()].flatMap((alike) => {
    const x = sumOf(alike, (point) => point.x) / alike.length;
    const y = sumOf(alike, (point) => point.y) / alike.length;
    const moved = alike.map((point) => ({ ...point, x: point.x - x, y: point.y - y }));
    return sumOf(moved, (point) => point.x ** 2) > NOTHING ? moved : [];
  });
}

/**
 * The least-squares slope of `y` on `x` within strata, with a two-sided p for a slope of 0. The
 * interval holds the middle 95% of the slopes in random halves of the groups (Hartigan, 1969), which
 * is the same as flipping the signs of whole groups. A percentile bootstrap rejects too often when
 * few points have a `y` other than 0.
 */
export function slopeWithin(
  points: Point[],
  seed: number,
  reasons: { sameX: string; sameY: string },
): { slope: Statistic; p: number | null } {
  const used = centred(points);
  const n = used.length;
  if (!n) return { slope: undefinedStatistic(reasons.sameX), p: null };
  if (sumOf(used, ({ y }) => y * y) < NOTHING) {
    return { slope: undefinedStatistic(reasons.sameY, n), p: null };
  }
  const groups = [...groupBy(used, ({ group }) => group).values()];
  const xy = Float64Array.from(groups, (group) => sumOf(group, ({ x, y }) => x * y));
  const xx = Float64Array.from(groups, (group) => sumOf(group, ({ x }) => x * x));

  const fill = seededFill(`slope ${seed}`);
  const draws = new Float64Array(groups.length);
  const slopes: number[] = [];
  for (let half = 0; half < DEFAULT_RESAMPLES; half++) {
    fill(draws, draws.length);
    let [products, squares] = [0, 0];
    for (let at = 0; at < draws.length; at++) {
      const taken = Math.floor((draws[at] ?? 0) * 2);
      products += taken * (xy[at] ?? 0);
      squares += taken * (xx[at] ?? 0);
    }
    if (squares > NOTHING) slopes.push(products / squares);
  }
  slopes.sort((a, b) => a - b);

  // An empty half counts in both tails, so a handful of groups gives no interval and no small p.
  const empty = DEFAULT_RESAMPLES - slopes.length;
  const rank = Math.floor(0.025 * (DEFAULT_RESAMPLES + 1)) - empty - 1;
  const below = slopes.filter((slope) => slope <= NOTHING).length;
  const above = slopes.filter((slope) => slope >= -NOTHING).length;
  return {
    slope: {
      value: sumOf(used, ({ x, y }) => x * y) / sumOf(used, ({ x }) => x * x),
      low: slopes[rank] ?? null,
      high: slopes[slopes.length - 1 - rank] ?? null,
      n,
    },
    p: Math.min(1, (2 * (Math.min(below, above) + empty + 1)) / (DEFAULT_RESAMPLES + 1)),
  };
}
