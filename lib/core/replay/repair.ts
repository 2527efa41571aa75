// The share of failures that each method repaired, for the command and for a project's page.
import { z } from 'zod';
import { pValue, share, type ReportTable } from '../evaluation/tables/cells';
import { plural } from '../format';
import { holm } from '../stats/paired-test';
import { statisticSchema } from '../stats/statistic';
import type { Tally } from './effect';
import { pooledDifference, pooledRate, pooledTest } from './pooled';

export const BASELINES = ['restart', 'random'] as const;
export type Baseline = (typeof BASELINES)[number];
const BASELINE_NAMES = { restart: 'from the beginning', random: 'from a random step' };

/** One failed run. `group` is its task. A method that has no tally abstained. */
export type Failure = Record<Baseline, Tally> & { group: string; methods: Map<string, Tally> };

export const repairFiguresSchema = z.object({
  runs: z.number(),
  methods: z.array(
    z.object({
      method: z.string(),
      repaired: statisticSchema,
      abstained: z.number(),
      /** A number of runs. Only the command knows it. */
      withFeedback: z.number().optional(),
    }),
  ),
  baselines: z.array(z.object({ arm: z.enum(BASELINES), repaired: statisticSchema })),
  comparisons: z.array(
    z.object({
      method: z.string(),
      against: z.enum(BASELINES),
      difference: statisticSchema,
      p: z.number(),
    }),
  ),
});
export type RepairFigures = z.infer<typeof repairFiguresSchema>;

/** An abstention counts as so many failed `attempts`. */
export function repairFigures(
  failures: Failure[],
  methods: { method: string; withFeedback?: number }[],
  { attempts, seed }: { attempts: number; seed: number },
): RepairFigures {
  const tallyOf = (failure: Failure, method: string): Tally =>
    failure.methods.get(method) ?? { succeeded: 0, reruns: attempts };
  const repaired = (tally: (failure: Failure) => Tally) =>
    pooledRate(
      failures.map((failure) => ({ group: failure.group, ...tally(failure) })),
      seed,
    );
  const tested = methods.flatMap(({ method }) =>
    BASELINES.map((against) => {
      const pairs = failures.map((failure) => ({
        group: failure.group,
        changed: tallyOf(failure, method),
        control: failure[against],
      }));
      return { method, against, difference: pooledDifference(pairs, seed), p: pooledTest(pairs) };
    }),
  );
  const corrected = holm(tested.map(({ p }) => p));
  return {
    runs: failures.length,
    methods: methods.map(({ method, withFeedback }) => ({
      method,
      repaired: repaired((failure) => tallyOf(failure, method)),
      abstained: failures.filter((failure) => !failure.methods.has(method)).length,
      withFeedback,
    })),
    baselines: BASELINES.map((arm) => ({ arm, repaired: repaired((failure) => failure[arm]) })),
    comparisons: tested.map((each, at) => ({ ...each, p: corrected[at] ?? 1 })),
  };
}

export function repairTables(repair: RepairFigures): ReportTable[] {
  const knowsFeedback = repair.methods.some(({ withFeedback }) => withFeedback !== undefined);
  return [
    {
      id: 'replay-repair',
      title: `Failures repaired, of ${plural(repair.runs, 'run')}`,
      description:
        'The chance that one rerun succeeds. An abstention repairs nothing. Intervals resample whole tasks.',
      columns: ['Method', 'Repaired', 'Abstained', ...(knowsFeedback ? ['With feedback'] : [])],
      keys: 1,
      rows: [
        ...repair.methods,
        ...repair.baselines.map(({ arm, repaired }) => ({
          method: BASELINE_NAMES[arm],
          ...{ repaired, abstained: 0, withFeedback: 0 },
        })),
      ].map((way) => [
        { text: way.method },
        share(way.repaired),
        { count: way.abstained },
        ...(knowsFeedback ? [{ count: way.withFeedback ?? 0 }] : []),
      ]),
    },
    {
      id: 'replay-repair-differences',
      title: 'Each method against rerunning without one',
      description: "On the same runs. Each p is exact and two-sided, with Holm's correction.",
      columns: ['Method', 'Against', 'Difference', 'p'],
      keys: 2,
      rows: repair.comparisons.map(({ method, against, difference, p }) => [
        { text: method },
        { text: BASELINE_NAMES[against] },
        share(difference),
        pValue(p),
      ]),
    },
  ];
}
