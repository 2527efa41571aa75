// Reruns of many runs as one figure. Each run counts once, however often it was rerun.
import { groupBy } from '../group-by';
import { bootstrapMean } from '../stats/bootstrap';
import { pairedTest } from '../stats/paired-test';
import type { Statistic } from '../stats/statistic';
import { rateOf, replayEffect, type Tally } from './effect';

/** `group` is the run's task. */
export type Pair = { group: string; changed: Tally; control: Tally };

const rate = ({ succeeded, reruns }: Tally) => succeeded / reruns;
const isWhole = ({ changed, control }: Pair) => changed.reruns > 0 && control.reruns > 0;

function total(tallies: Tally[]): Tally {
  return {
    succeeded: tallies.reduce((sum, { succeeded }) => sum + succeeded, 0),
    reruns: tallies.reduce((sum, { reruns }) => sum + reruns, 0),
  };
}

/**
 * Resamples whole tasks. Tasks that happen to agree would give an interval of no width, so it is
 * never narrower than the `luck` of the reruns alone makes it.
 */
function meanByTask(
  items: { group: string; value: number }[],
  luck: { below: number; above: number },
  { least, seed }: { least: number; seed: number },
): Statistic {
  const mean = bootstrapMean(
    items.map(({ value }) => value),
    { groups: items.map(({ group }) => group), seed, whenEmpty: 'no rerun has an outcome' },
  );
  if (mean.value === null || mean.low === null || mean.high === null) return mean;
  return {
    ...mean,
    low: Math.max(least, Math.min(mean.low, mean.value - luck.below)),
    high: Math.min(1, Math.max(mean.high, mean.value + luck.above)),
  };
}

/** Leaves out a run that has no outcome. */
export function pooledRate(runs: (Tally & { group: string })[], seed: number): Statistic {
  const tried = runs.filter(({ reruns }) => reruns);
  const rates = tried.map((run) => ({ group: run.group, value: rate(run) }));
  return meanByTask(rates, rateOf(total(tried)), { least: 0, seed });
}

function totalEffect(pairs: Pair[]) {
  const { value, low, high } = replayEffect(
    total(pairs.map(({ changed }) => changed)),
    total(pairs.map(({ control }) => control)),
  );
  return { below: (value ?? 0) - (low ?? 0), above: (high ?? 0) - (value ?? 0) };
}

/** Leaves out a run that has no outcome in one of its arms. */
export function pooledDifference(pairs: Pair[], seed: number): Statistic {
  const whole = pairs.filter(isWhole);
  const differences = whole.map(({ group, changed, control }) => ({
    group,
    value: rate(changed) - rate(control),
  }));
  return meanByTask(differences, totalEffect(whole), { least: -1, seed });
}

/** The two-sided p of that difference, by an exact test that keeps each task together. */
export function pooledTest(pairs: Pair[]): number {
  const sum = (task: Pair[], arm: 'changed' | 'control') => {
    const { succeeded, reruns } = total(task.map((pair) => pair[arm]));
    return { hits: succeeded, runs: reruns };
  };
  const tasks = [...groupBy(pairs.filter(isWhole), ({ group }) => group).values()];
  return pairedTest(
    tasks.map((task) => ({ before: sum(task, 'control'), after: sum(task, 'changed') })),
  );
}
