// Reruns each failure from the step that a method blamed, beside restarting and a random step.
import { Refusal } from '@/lib/core/errors';
import { plural } from '@/lib/core/format';
import { seededRandom } from '@/lib/core/random';
import {
  repairFigures,
  repairTables,
  type Baseline,
  type RepairFigures,
} from '@/lib/core/replay/repair';
import type { Run } from '@/lib/core/trace/run';
import type { Count, Experiment, ExperimentOptions, Subject } from './experiment';
import { attemptAt, attemptsAt, type Rerun } from './starts';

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

function baseline(arm: Baseline, runs: Run[], options: ExperimentOptions): Rerun[][] {
  return runs.map((run) => {
    const steps = agentSteps(run);
    const random = seededRandom(`repair ${options.seed} ${run.id}`);
    return Array.from({ length: options.attempts }, (_, at) => {
      const step = steps[arm === 'random' ? Math.floor(random() * steps.length) : 0] ?? 1;
      return attemptAt({ run, arm, step }, at + 1, options.seed);
    });
  });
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
): Experiment<{ repair: RepairFigures }> {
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
  const baselines = {
    restart: baseline('restart', runs, options),
    random: baseline('random', runs, options),
  };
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
    const tallies = failures.map(({ group }, at) => ({
      group,
      restart: count(baselines.restart[at] ?? []),
      random: count(baselines.random[at] ?? []),
      methods: new Map(
        methods.flatMap(({ name, reruns }) =>
          reruns[at]?.length ? [[name, count(reruns[at])]] : [],
        ),
      ),
    }));
    const named = methods.map(({ name, reruns }) => ({
      method: name,
      withFeedback: reruns.filter(([first]) => first?.feedback).length,
    }));
    const repair = repairFigures(tallies, named, options);
    const notes = [
      'A share is the chance that one rerun succeeds, and an abstention or a missing answer repairs nothing. The baselines get no feedback.',
    ];
    return { figures: { repair }, tables: repairTables(repair), notes };
  }

  const reruns = runs.flatMap((_, at) =>
    [...methods.map(({ reruns }) => reruns), baselines.restart, baselines.random].flatMap(
      (way) => way[at] ?? [],
    ),
  );
  return { reruns, warnings, summarise };
}
