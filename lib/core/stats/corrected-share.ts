// A share of a finite set of runs, from a model's answers on all of them and people's on a simple
// random sample. docs/insights.md explains it, and docs/measurements.md gives its coverage.
import { logFactorial } from './resample';
import { undefinedStatistic, type Statistic } from './statistic';

/** The runs on which the model said yes, or those on which it did not. */
export interface Side {
  runs: number;
  /** Those that were drawn, and that people labelled. */
  labelled: number;
  /** Those of them on which people said yes. */
  hits: number;
  /** Those that were drawn, and have no label that may be used. */
  skipped?: number;
}

export interface ShareCounts {
  flagged: Side;
  others: Side;
}

interface Interval {
  value: number;
  low: number;
  high: number;
}

const TAIL = 0.025;
const ROUNDING_ERROR = 1e-6;

/** What the t interval needs in order to hold its 95%. With less, exact bounds are used. */
const ENOUGH = { labelled: 120, ofEachAnswer: 40, disagreements: 20, unlabelled: 100 };

const pooled = ({ flagged, others }: ShareCounts): Side => ({
  runs: flagged.runs + others.runs,
  labelled: flagged.labelled + others.labelled,
  hits: flagged.hits + others.hits,
  skipped: (flagged.skipped ?? 0) + (others.skipped ?? 0),
});

/** The same counts with the model's answers set aside, which gives people's share alone. */
export function withoutModel(counts: ShareCounts): ShareCounts {
  return { flagged: { runs: 0, labelled: 0, hits: 0 }, others: pooled(counts) };
}

/** How far the model is trusted: cov(people, model) / var(model) on the sample, from 0 to 1. */
function modelWeight({ flagged, others }: ShareCounts): number {
  if (flagged.labelled === 0 || others.labelled === 0) return 0;
  return Math.max(0, flagged.hits / flagged.labelled - others.hits / others.labelled);
}

/** Student's t at 97.5%, by Abramowitz and Stegun 26.7.5: right to seven decimals from 100 up. */
function tQuantile(degrees: number): number {
  const z = 1.959963984540054;
  return (
    z +
    (z ** 3 + z) / (4 * degrees) +
    (5 * z ** 5 + 16 * z ** 3 + 3 * z) / (96 * degrees ** 2) +
    (3 * z ** 7 + 19 * z ** 5 + 17 * z ** 3 - 15 * z) / (384 * degrees ** 3)
  );
}

const logChoose = (n: number, k: number): number =>
  logFactorial(n) - logFactorial(k) - logFactorial(n - k);

/** The least whole number from `low` to `high` that passes a test which `high` passes. */
function leastPassing(low: number, high: number, passes: (value: number) => boolean): number {
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The fewest hits among all the runs with which a sample this rich in them is not a rare one. */
function fewestHits({ runs, labelled, hits }: Side): number {
  const samples = logChoose(runs, labelled);
  return leastPassing(hits, runs - labelled + hits, (total) => {
    let chance = 0;
    const least = Math.max(hits, labelled - (runs - total));
    for (let seen = least; seen <= Math.min(labelled, total); seen++) {
      const ways = logChoose(total, seen) + logChoose(runs - total, labelled - seen);
      chance += Math.exp(ways - samples);
    }
    return chance > TAIL;
  });
}

/** The exact (hypergeometric) interval, in runs. */
function exactInterval(side: Side): Interval {
  const { runs, labelled, hits } = side;
  const value = (runs * hits) / labelled;
  return {
    value,
    low: Math.min(value, fewestHits(side)),
    high: Math.max(value, runs - fewestHits({ ...side, hits: labelled - hits })),
  };
}

/** Joins the sides' exact intervals by recovering their variances (Zou and Donner, 2008). */
function exactReach(sides: Side[]): [below: number, above: number] {
  const parts = sides.map(exactInterval);
  return [
    Math.hypot(...parts.map(({ value, low }) => value - low)),
    Math.hypot(...parts.map(({ value, high }) => high - value)),
  ];
}

function estimate(counts: ShareCounts): Interval {
  const { flagged } = counts;
  const all = pooled(counts);
  const { runs, labelled: n, hits } = all;
  const weight = modelWeight(counts);
  const value = hits / n + weight * (flagged.runs / runs - flagged.labelled / n);
  const sides = weight > 0 ? [flagged, counts.others] : [all];
  const isLarge =
    n >= ENOUGH.labelled &&
    runs - n >= ENOUGH.unlabelled &&
    Math.min(hits, n - hits) >= ENOUGH.ofEachAnswer &&
    flagged.labelled - flagged.hits + counts.others.hits >= ENOUGH.disagreements;
  if (isLarge) {
    // The spread of `people - weight * model` is the spread of people's answers within each side.
    const squares = sides.reduce(
      (sum, side) => sum + side.hits * (1 - side.hits / side.labelled),
      0,
    );
    const reach = tQuantile(n - 1) * Math.sqrt(((1 - n / runs) * squares) / (n - 1) / n);
    return { value, low: value - reach, high: value + reach };
  }
  const [below, above] = exactReach(sides);
  // The truth is a whole number of runs. Without rounding outwards, a rare class's bound just misses it.
  const low = Math.floor(value * runs - below + ROUNDING_ERROR) / runs;
  const high = Math.ceil(value * runs + above - ROUNDING_ERROR) / runs;
  return { value, low: Math.min(low, value), high: Math.max(high, value) };
}

/** The counts if people had said yes (1) or no (0) on every skipped run. */
function supposing({ flagged, others }: ShareCounts, answer: 0 | 1): ShareCounts {
  const fill = ({ runs, labelled, hits, skipped = 0 }: Side): Side => ({
    runs,
    labelled: labelled + skipped,
    hits: hits + answer * skipped,
  });
  return { flagged: fill(flagged), others: fill(others) };
}

const asShare = (value: number): number => Math.min(1, Math.max(0, value));

/**
 * The regression estimator, which is power-tuned prediction-powered inference for a finite set.
 * Runs are not skipped at random, so the interval allows for any answer on the skipped ones.
 */
export function correctedShare(counts: ShareCounts): Statistic {
  const { labelled: n, skipped } = pooled(counts);
  if (n === 0) return undefinedStatistic('people have labelled none of these runs');
  const found = estimate(counts);
  const extremes = skipped ? [estimate(supposing(counts, 0)), estimate(supposing(counts, 1))] : [];
  return {
    value: asShare(found.value),
    low: asShare(Math.min(found.low, ...extremes.map(({ low }) => low))),
    high: asShare(Math.max(found.high, ...extremes.map(({ high }) => high))),
    n,
  };
}

const undrawn = ({ runs, labelled, skipped = 0 }: Side): number => runs - labelled - skipped;

/** The counts to expect after more labels. Half a hit and half a miss keep a rate off 0 and 1. */
function expectedAfter(counts: ShareCounts, more: number): ShareCounts {
  const grow = (side: Side, added: number): Side => ({
    ...side,
    labelled: side.labelled + added,
    hits: side.hits + Math.round((added * (side.hits + 0.5)) / (side.labelled + 1)),
  });
  const flagged = more && Math.round((more * undrawn(counts.flagged)) / undrawn(pooled(counts)));
  return { flagged: grow(counts.flagged, flagged), others: grow(counts.others, more - flagged) };
}

/**
 * About how many more labels would make the interval no wider than `width`, from end to end, if they
 * are like those so far. Null when skipped runs would keep it wider even with all the rest labelled.
 */
export function moreLabelsFor(counts: ShareCounts, width: number): number | null {
  const isNarrow = (more: number): boolean => {
    const { low, high } = correctedShare(expectedAfter(counts, more));
    return low !== null && high !== null && high - low <= width;
  };
  if (isNarrow(0)) return 0;
  const left = undrawn(pooled(counts));
  return isNarrow(left) ? leastPassing(1, left, isNarrow) : null;
}
