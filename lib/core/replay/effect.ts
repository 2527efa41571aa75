// Whether changing a step makes a run succeed more often than luck does.
import { z } from 'zod';
import { holm } from '../stats/paired-test';
import { logFactorial } from '../stats/resample';
import { undefinedStatistic, type Statistic } from '../stats/statistic';

export type Tally = { succeeded: number; reruns: number };

/** `harmful` says that the change did worse than the control. */
export const replayVerdictSchema = z.enum(['confirmed', 'inconclusive', 'harmful']);
export type ReplayVerdict = z.infer<typeof replayVerdictSchema>;

/** With no rerun in either arm there is no value and no verdict. */
export type ReplayEffect = Statistic & { verdict: ReplayVerdict | null };

const Z = 1.959963984540054;
/** The chance of a false confirmation that is allowed: one side of a 95% interval. */
const LEVEL = 0.025;

/** The lower end of Wilson's interval, with the continuity correction. */
function lowestRate(hits: number, n: number): number {
  if (hits === 0) return 0;
  const root = Math.sqrt(Z * Z - 2 - 1 / n + (4 * hits * (n - hits + 1)) / n);
  return (2 * hits + Z * Z - 1 - Z * root) / (2 * (n + Z * Z));
}

/** The share that succeeded, and how far its interval reaches on each side. */
export function rateOf({ succeeded, reruns }: Tally): Record<'rate' | 'below' | 'above', number> {
  const rate = succeeded / reruns;
  return {
    rate,
    below: rate - lowestRate(succeeded, reruns),
    above: 1 - rate - lowestRate(reruns - succeeded, reruns),
  };
}

/**
 * The difference in success rates, with Newcombe's interval (1998, method 11). Without its continuity
 * correction, two reruns an arm would confirm one useless correction in sixteen.
 */
export function replayEffect(corrected: Tally, control: Tally): ReplayEffect {
  const n = corrected.reruns + control.reruns;
  if (!corrected.reruns || !control.reruns) {
    const reason = corrected.reruns ? 'there is no control' : 'the changed step was not rerun';
    return { ...undefinedStatistic(reason, n), verdict: null };
  }
  const [a, b] = [rateOf(corrected), rateOf(control)];
  const value = a.rate - b.rate;
  const low = value - Math.hypot(a.below, b.above);
  const high = value + Math.hypot(a.above, b.below);
  const verdict = low > 0 ? 'confirmed' : high < 0 ? 'harmful' : 'inconclusive';
  return { value, low, high, n, verdict };
}

const logChoose = (n: number, k: number) => logFactorial(n) - logFactorial(k) - logFactorial(n - k);

/** Fisher's exact test, one-sided: the chance of so many successes if the change did nothing. */
function chanceByLuck(changed: Tally, control: Tally): number {
  const all = changed.succeeded + control.succeeded;
  const ways = logChoose(changed.reruns + control.reruns, all);
  let chance = 0;
  for (let k = changed.succeeded; k <= Math.min(all, changed.reruns); k++) {
    chance += Math.exp(logChoose(changed.reruns, k) + logChoose(control.reruns, all - k) - ways);
  }
  return Math.min(1, chance);
}

/** One change to one step of a run, beside keeping that step. */
export type Contrast = { step: number; changed: Tally; control: Tally };

/**
 * Tests all the changes that were tried on one run. Each `p` has Holm's correction for their number,
 * and `step` is the earliest whose change beats its control.
 */
export function searchVerdict<T extends Contrast>(
  contrasts: T[],
): { step: number | null; contrasts: (T & { p: number; confirmed: boolean })[] } {
  const corrected = holm(contrasts.map(({ changed, control }) => chanceByLuck(changed, control)));
  const tested = contrasts.map((contrast, at) => {
    const p = corrected[at] ?? 1;
    return { ...contrast, p, confirmed: p < LEVEL };
  });
  const steps = tested.filter(({ confirmed }) => confirmed).map(({ step }) => step);
  return { step: steps.length ? Math.min(...steps) : null, contrasts: tested };
}

/** The fewest attempts an arm that can confirm a label, or one of so many `changes` in a search. */
export function fewestAttempts(changes?: number): number {
  for (let reruns = 1; ; reruns++) {
    const all = { succeeded: reruns, reruns };
    const none = { succeeded: 0, reruns };
    const confirms = changes
      ? chanceByLuck(all, none) * changes < LEVEL
      : replayEffect(all, none).verdict === 'confirmed';
    if (confirms) return reruns;
  }
}
