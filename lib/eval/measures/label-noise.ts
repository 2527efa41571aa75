import type { LabelNoise } from '@/lib/core/evaluation/report';
import { bootstrapSums } from '@/lib/core/stats/bootstrap';
import { undefinedStatistic, type Statistic } from '@/lib/core/stats/statistic';
import type { Settled } from '../corpus/cases';
import { isHit, isInTurn } from './accuracy';
import { decided, shareOf, type Answered } from './sample';

type Outcome = { group: string; right: boolean };
type Side = { outcomes: Outcome[]; share: Statistic };

/** The first share less the second. A task is resampled whole, with its runs on both sides. */
function difference(first: Side, second: Side, seed: number): Statistic {
  const [a, b] = [first.share, second.share];
  const n = a.n + b.n;
  if (a.value === null || b.value === null) return undefinedStatistic(a.reason ?? b.reason ?? '');
  const value = a.value - b.value;
  if (a.low === null || a.high === null || b.low === null || b.high === null) {
    return { value, low: null, high: null, n };
  }
  if ([a.value, b.value].some(Number.isInteger)) {
    // A share of 0 or 1 is the same in every resample, so the two intervals are joined instead
    // (Newcombe, 1998).
    const low = value - Math.hypot(a.value - a.low, b.high - b.value);
    return { value, low, high: value + Math.hypot(a.high - a.value, b.value - b.low), n };
  }
  return bootstrapSums(
    [
      ...first.outcomes.map(({ right }) => [Number(right), 1, 0, 0]),
      ...second.outcomes.map(({ right }) => [0, 0, Number(right), 1]),
    ],
    ([hitsA = 0, runsA = 0, hitsB = 0, runsB = 0]) => hitsA / runsA - hitsB / runsB,
    { seed, groups: [...first.outcomes, ...second.outcomes].map(({ group }) => group) },
  );
}

/** Accuracy by how the label was settled. */
export function bySettlement(
  outcomes: (Outcome & { settled?: Settled })[],
  seed: number,
): LabelNoise['exact'] {
  const side = (kind: Settled): Side => {
    const own = outcomes.filter(({ settled }) => settled === kind);
    return {
      outcomes: own,
      share: shareOf(own, ({ right }) => right, seed, `no label was ${kind}`),
    };
  };
  const [agreed, ruled, disputed] = [side('agreed'), side('ruled'), side('disputed')];
  return {
    agreed: agreed.share,
    ruled: ruled.share,
    disputed: disputed.share,
    agreedLessRuled: difference(agreed, ruled, seed),
    agreedLessDisputed: difference(agreed, disputed, seed),
  };
}

export function labelNoise(all: Answered[], seed: number): LabelNoise {
  const measure = (isRight: typeof isInTurn) =>
    bySettlement(
      decided(all).map((item) => ({ ...item, right: isRight(item) })),
      seed,
    );
  return { exact: measure(isHit), sameTurn: measure(isInTurn) };
}
