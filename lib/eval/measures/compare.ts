import type { Baseline, Comparison } from '@/lib/core/evaluation/report';
import { bootstrapSums } from '@/lib/core/stats/bootstrap';
import { holm } from '@/lib/core/stats/paired-test';
import { allPairs } from '@/lib/core/stats/pairs';
import { slopeWithin } from '@/lib/core/stats/slope';
import type { Statistic } from '@/lib/core/stats/statistic';
import { isHit } from './accuracy';
import { decided, type Answered } from './sample';

/** Two-sided and exact: the binomial tail of the runs on which only one method was right. */
export function mcnemar(onlyA: number, onlyB: number): number {
  const n = onlyA + onlyB;
  let logTerm = -n * Math.LN2;
  let tail = 0;
  for (let k = 0; k <= Math.min(onlyA, onlyB); k++) {
    tail += Math.exp(logTerm);
    logTerm += Math.log((n - k) / (k + 1));
  }
  return Math.min(1, 2 * tail);
}

/** The mean of paired differences with tasks resampled, and the two-sided p of that bootstrap. */
export function pairedBootstrap(
  differences: number[],
  groups: string[],
  seed: number,
): { difference: Statistic; p: number } {
  const seen: number[] = [];
  const difference = bootstrapSums(
    differences.map((value) => [value, 1]),
    ([sum = 0, count = 0]) => {
      seen.push(sum);
      return sum / count;
    },
    { groups, seed, resamples: 10_000 },
  );
  // The first estimate is the sample itself; the rest are its resamples.
  const resamples = seen.slice(1);
  const below = resamples.filter((sum) => sum <= 0).length;
  const above = resamples.filter((sum) => sum >= 0).length;
  const p = (2 * (Math.min(below, above) + 1)) / (resamples.length + 1);
  // When the few tasks that differ all favour one method, so does every resample, and p would be
  // too small. It cannot be less than the chance that so many tasks favour the same method by luck.
  const leaning = new Set(groups.filter((_, at) => differences[at])).size;
  return { difference, p: Math.min(1, Math.max(p, 2 ** (1 - leaning))) };
}

function corrected(family: Omit<Comparison, 'mcnemarHolm' | 'bootstrapHolm'>[]): Comparison[] {
  const mcnemarHolm = holm(family.map((pair) => pair.mcnemarP));
  const bootstrapHolm = holm(family.map((pair) => pair.bootstrapP));
  return family.map((pair, at) => ({
    ...pair,
    mcnemarHolm: mcnemarHolm[at] ?? 1,
    bootstrapHolm: bootstrapHolm[at] ?? 1,
  }));
}

/** Every pair of methods on exact accuracy, the better one first, corrected as one family. */
export function compareMethods(answers: [string, Answered[]][], seed: number): Comparison[] {
  const groups = decided(answers[0]?.[1] ?? []).map((item) => item.group);
  if (!groups.length) return [];
  const total = (hits: number[]) => hits.reduce((sum, hit) => sum + hit, 0);
  const methods = answers
    .map(([name, items]) => ({ name, hits: decided(items).map((item) => Number(isHit(item))) }))
    .sort((a, b) => total(b.hits) - total(a.hits));
  const pairs = allPairs(methods).map(([a, b]) => {
    const differences = a.hits.map((hit, run) => hit - (b.hits[run] ?? 0));
    const onlyA = differences.filter((value) => value > 0).length;
    const onlyB = differences.filter((value) => value < 0).length;
    const { difference, p: bootstrapP } = pairedBootstrap(differences, groups, seed);
    const mcnemarP = mcnemar(onlyA, onlyB);
    return { a: a.name, b: b.name, difference, onlyA, onlyB, mcnemarP, bootstrapP };
  });
  return corrected(pairs);
}

function turnedRound({ a, b, onlyA, onlyB, difference, ...tests }: Comparison): Comparison {
  const negated = (number: number | null) => number && -number;
  const { value, low, high } = difference;
  const turned = { ...difference, value: negated(value), low: negated(high), high: negated(low) };
  return { a: b, b: a, difference: turned, onlyA: onlyB, onlyB: onlyA, ...tests };
}

/** The slope of the margin in exact accuracy on the doublings of a run's length. */
function lengthTrend(method: Answered[], baseline: Answered[], seed: number) {
  const baselineHits = decided(baseline).map(isHit);
  const points = decided(method).map((item, at) => ({
    x: Math.log2(item.run.steps.length),
    y: Number(isHit(item)) - Number(baselineHits[at]),
    // Benchmarks and agents differ both in length and in how hard their failures are to find.
    stratum: JSON.stringify([item.run.benchmark ?? item.run.source.name, item.run.agent]),
    group: item.group,
  }));
  return slopeWithin(points, seed, {
    sameX: 'the runs of each benchmark and agent have one length',
    sameY: 'the margin is the same on every run',
  });
}

/** The other `answers` against the one named. `pairs` is what `compareMethods` gave. */
export function compareWithBaseline(
  name: string,
  answers: Map<string, Answered[]>,
  pairs: Comparison[],
  seed: number,
): Baseline {
  const family = pairs
    .map((pair) => (pair.a === name ? turnedRound(pair) : pair))
    .filter(({ a, b }) => b === name && answers.has(a));
  const trends = family.map(({ a }) => ({
    method: a,
    ...lengthTrend(answers.get(a) ?? [], answers.get(name) ?? [], seed),
  }));
  const tested = trends.filter(({ p }) => p !== null);
  const holmP = holm(tested.map(({ p }) => p ?? 1));
  return {
    name,
    comparisons: corrected(family),
    lengthTrends: trends.map((trend) => {
      const { method, slope, p } = trend;
      return { method, perDoubling: slope, p, holm: holmP[tested.indexOf(trend)] ?? null };
    }),
  };
}
