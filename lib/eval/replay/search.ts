// Searches a run's candidate steps for the earliest whose change beats keeping it.
import { Refusal } from '@/lib/core/errors';
import { pValue, share } from '@/lib/core/evaluation/tables/cells';
import { formatCount, plural } from '@/lib/core/format';
import {
  fewestAttempts,
  replayEffect,
  searchVerdict,
  type Contrast,
} from '@/lib/core/replay/effect';
import type { Statistic } from '@/lib/core/stats/statistic';
import {
  correctedStarts,
  runCell,
  tallyCell,
  type Count,
  type Experiment,
  type ExperimentOptions,
  type Subject,
} from './experiment';
import { asDecided, attemptsAt, type Start } from './starts';

type Change = Contrast & {
  from: string[];
  /** The id of the correction. Without one, the step was decided afresh. */
  replay?: string;
  difference: Statistic;
  p: number;
  confirmed: boolean;
};

type Searched = {
  run: string;
  sourceId: string;
  labelledSteps: number[];
  /** The step that was found. */
  step: number | null;
  changes: Change[];
};

/** Who put each step forward. */
function candidatesOf(subject: Subject, options: ExperimentOptions): Map<number, Set<string>> {
  const candidates = new Map<number, Set<string>>();
  const add = (from: string, steps: number[] = []) => {
    for (const step of steps) candidates.set(step, (candidates.get(step) ?? new Set()).add(from));
  };
  add('label', subject.label?.steps);
  for (const { steps, alternatives } of subject.opinions) {
    const others = steps.filter((step) => !subject.label?.steps.includes(step));
    add('review', others);
    add('alternative', alternatives);
  }
  for (const [method, predictions] of Object.entries(options.predictions)) {
    const { step, steps, ranking } = predictions.get(subject.run.id) ?? {};
    if (step) add(method, (ranking ?? steps ?? [step]).slice(0, options.candidates));
  }
  return candidates;
}

/** The changes to try on a run, in the order of its steps, each with its control. */
function changesOf(subject: Subject, options: ExperimentOptions) {
  const { run, opinions } = subject;
  const candidates = candidatesOf(subject, options);
  const given = opinions.flatMap((label) => correctedStarts(subject, label) ?? []);
  const corrections = [...new Map(given.map((pair) => [pair.corrected.replay, pair])).values()];
  return run.steps.flatMap((original) => {
    const step = original.number;
    const from = candidates.get(step);
    if (!from) return [];
    const pair = (changed: Start, control: Start) => ({
      about: { step, from: [...from], replay: changed.replay },
      changed: attemptsAt(changed, options),
      control: attemptsAt(control, options),
    });
    return [
      pair({ run, arm: 'search', step }, { run, arm: 'control', step, last: asDecided(original) }),
      ...corrections
        .filter(({ corrected }) => corrected.step === step)
        .map(({ corrected, control }) => pair(corrected, control)),
    ];
  });
}

export function searchSteps(
  subjects: Subject[],
  options: ExperimentOptions,
): Experiment<{ search: Searched[] }> {
  const searches = subjects
    .map((subject) => ({ subject, changes: changesOf(subject, options) }))
    .filter(({ changes }) => changes.length);
  if (!searches.length) {
    throw new Refusal(
      'invalid',
      'There is nothing to search: no label marks a step. Add --method or --predictions for candidates.',
    );
  }
  const most = searches.reduce((most, { changes }) => Math.max(most, changes.length), 0);
  const warnings = [
    subjects.length > searches.length &&
      `Left out ${plural(subjects.length - searches.length, 'run')} with no candidate step.`,
    options.attempts < fewestAttempts(most) &&
      `With ${plural(options.attempts, 'attempt')} no step can be found in a run with ${plural(most, 'change')} to try. That takes ${fewestAttempts(most)} or more.`,
  ].filter((warning) => warning !== false);

  function summarise(count: Count) {
    const search = searches.map(({ subject: { run, label }, changes }) => {
      const { step, contrasts } = searchVerdict(
        changes.map(({ about, ...reruns }) => {
          const [changed, control] = [count(reruns.changed), count(reruns.control)];
          const { verdict: _alone, ...difference } = replayEffect(changed, control);
          return { ...about, changed, control, difference };
        }),
      );
      const labelledSteps = label?.steps ?? [];
      return { run: run.id, sourceId: run.sourceId, labelledSteps, step, changes: contrasts };
    });
    const found = search.filter(({ step }) => step);
    const labelled = found.filter(({ labelledSteps }) => labelledSteps.length);
    const moved = labelled.filter(({ step, labelledSteps }) => !labelledSteps.includes(step ?? 0));
    const table = {
      id: 'replay-search',
      title: 'Each candidate step, changed and kept',
      description:
        "Reruns that succeeded. Each p is Fisher's, one-sided, with Holm's correction for the changes tried on its run. The intervals are not corrected.",
      columns: ['Run', 'Step', 'Change', 'From', 'Changed', 'Kept', 'Difference', 'p', 'Verdict'],
      keys: 4,
      rows: search.flatMap((run) =>
        run.changes.map((change) => [
          runCell(run),
          { count: change.step },
          { text: change.replay ? `corrected ${change.replay.slice(-12, -8)}` : 'redone' },
          { text: change.from.join(', ') },
          tallyCell(change.changed),
          tallyCell(change.control),
          share(change.difference),
          pValue(change.p),
          {
            text: !change.confirmed ? '' : change.step === run.step ? 'found' : 'also helps',
            exact: Number(change.confirmed && change.step === run.step),
          },
        ]),
      ),
    };
    const notes = [
      `Found a step in ${formatCount(found.length)} of ${plural(search.length, 'run')}.` +
        (labelled.length ? ` It is not the label's in ${formatCount(moved.length)}.` : ''),
      'The step found is the earliest candidate whose change beats keeping it, at a corrected p under 0.025. Steps that nobody put forward were not tried.',
    ];
    return { figures: { search }, tables: [table], notes };
  }

  const reruns = searches.flatMap(({ changes }) =>
    changes.flatMap(({ changed, control }) => [...changed, ...control]),
  );
  return { reruns, warnings, summarise };
}
