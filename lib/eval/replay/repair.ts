// Reruns each failure from the step that a method blamed, beside restarting and a random step.
import { Refusal } from '@/lib/core/errors';
import { pValue, share } from '@/lib/core/evaluation/tables/cells';
import { plural } from '@/lib/core/format';
import { seededRandom } from '@/lib/core/random';
import { pooledDifference, pooledRate, pooledTest } from '@/lib/core/replay/pooled';
import { holm } from '@/lib/core/stats/paired-test';
import type { Statistic } from '@/lib/core/stats/statistic';
import type { Run } from '@/lib/core/trace/run';
import type { Count, Experiment, ExperimentOptions, Subject } from './experiment';
import { attemptAt, attemptsAt, type Rerun } from './starts';

const BASELINES = ['restart', 'random'] as const;
type Baseline = (typeof BASELINES)[number];
const BASELINE_NAMES = { restart: 'from the beginning', random: 'from a random step' };

type Repair = {
  runs: number;
  methods: { method: string; repaired: Statistic; abstained: number; withFeedback: number }[];
  baselines: { arm: Baseline; repaired: Statistic }[];
  comparisons: { method: string; against: Baseline; difference: Statistic; p: number }[];
};

const LONGEST_FEEDBACK = 500;
const sentences = new Intl.Segmenter('en', { granularity: 'sentence' });

/** Every method gets the same room, so that none wins by handing over a whole solution. */
export function oneSentence(text = ''): string | undefined {
  const [first] = sentences.segment(text.trim().replace(/\s+/g, ' '));
  return first && [...first.segment.trim()].slice(0, LONGEST_FEEDBACK).join('');
}

const agentSteps = ({ steps }: Run) =>
  steps.filter(({ role }) => role === 'agent').map(({ number }) => number);

/** One way to repair. Each failure has a list of reruns, which is empty where a method abstained. */
type Way = { name: string; reruns: Rerun[][] };

function baseline(arm: Baseline, runs: Run[], options: ExperimentOptions): Way {
  const reruns = runs.map((run) => {
    const steps = agentSteps(run);
    const random = seededRandom(`repair ${options.seed} ${run.id}`);
    return Array.from({ length: options.attempts }, (_, at) => {
      const step = steps[arm === 'random' ? Math.floor(random() * steps.length) : 0] ?? 1;
      return attemptAt({ run, arm, step }, at + 1, options.seed);
    });
  });
  return { name: arm, reruns };
}

function byMethod(method: string, runs: Run[], options: ExperimentOptions): Way {
  const reruns = runs.map((run) => {
    const answer = options.predictions[method]?.get(run.id);
    if (!answer?.step || answer.failure) return [];
    // The task and the system prompt are not the agent's to decide again.
    const step = Math.max(answer.step, agentSteps(run)[0] ?? 1);
    const feedback = oneSentence(answer.feedback);
    return attemptsAt({ run, arm: 'repair', step, method, feedback }, options);
  });
  return { name: method, reruns };
}

function quotesReference({ run: { reference }, feedback }: Rerun): boolean {
  // A shorter one, such as "2", turns up in any sentence.
  const answer = reference?.trim().toLowerCase() ?? '';
  return answer.length > 3 && Boolean(feedback?.toLowerCase().includes(answer));
}

export function repairRuns(
  subjects: Subject[],
  options: ExperimentOptions,
): Experiment<{ repair: Repair }> {
  const failed = subjects.filter(
    ({ run, label }) =>
      run.outcome === 'failed' || (run.outcome === 'unknown' && label?.steps.length),
  );
  const failures = failed.filter(({ run }) => agentSteps(run).length);
  if (!failures.length) {
    throw new Refusal(
      'invalid',
      'There is nothing to repair: no failed run has a step by an agent.',
    );
  }
  const runs = failures.map(({ run }) => run);
  const methods = Object.keys(options.predictions).map((name) => byMethod(name, runs, options));
  const baselines = BASELINES.map((arm) => ({ arm, ...baseline(arm, runs, options) }));
  const warnings = [
    failed.length > failures.length &&
      `Left out ${plural(failed.length - failures.length, 'failed run')} with no step by an agent.`,
    ...methods.map(({ name, reruns }) => {
      const quoting = reruns.filter(([first]) => first && quotesReference(first)).length;
      return (
        quoting > 0 && `The feedback of ${name} holds the reference in ${plural(quoting, 'run')}.`
      );
    }),
  ].filter((warning) => warning !== false);

  function summarise(count: Count) {
    const tally = (reruns: Rerun[] = []) =>
      reruns.length ? count(reruns) : { succeeded: 0, reruns: options.attempts };
    const repaired = ({ reruns }: Way) =>
      pooledRate(
        failures.map(({ group }, at) => ({ group, ...tally(reruns[at]) })),
        options.seed,
      );
    const tested = methods.flatMap((method) =>
      baselines.map((other) => {
        const pairs = failures.map(({ group }, at) => ({
          group,
          changed: tally(method.reruns[at]),
          control: tally(other.reruns[at]),
        }));
        const difference = pooledDifference(pairs, options.seed);
        return { method: method.name, against: other.arm, difference, p: pooledTest(pairs) };
      }),
    );
    const corrected = holm(tested.map(({ p }) => p));
    const repair = {
      runs: failures.length,
      methods: methods.map((method) => ({
        method: method.name,
        repaired: repaired(method),
        abstained: method.reruns.filter(({ length }) => !length).length,
        withFeedback: method.reruns.filter(([first]) => first?.feedback).length,
      })),
      baselines: baselines.map((way) => ({ arm: way.arm, repaired: repaired(way) })),
      comparisons: tested.map((each, at) => ({ ...each, p: corrected[at] ?? 1 })),
    };
    const tables = [
      {
        id: 'replay-repair',
        title: `Failures repaired, of ${plural(repair.runs, 'run')}`,
        description:
          'The chance that one rerun succeeds. An abstention repairs nothing. Intervals resample whole tasks.',
        columns: ['Method', 'Repaired', 'Abstained', 'With feedback'],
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
          { count: way.withFeedback },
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
    const notes = [
      'A share is the chance that one rerun succeeds, and an abstention or a missing answer repairs nothing. The baselines get no feedback.',
    ];
    return { figures: { repair }, tables, notes };
  }

  const reruns = runs.flatMap((_, at) =>
    [...methods, ...baselines].flatMap((way) => way.reruns[at] ?? []),
  );
  return { reruns, warnings, summarise };
}
