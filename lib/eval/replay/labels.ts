// Tests each label: does its correction succeed more often than the unchanged step?
import { Refusal } from '@/lib/core/errors';
import { share } from '@/lib/core/evaluation/tables/cells';
import { plural } from '@/lib/core/format';
import {
  fewestAttempts,
  replayEffect,
  type ReplayVerdict,
  type Tally,
} from '@/lib/core/replay/effect';
import { pooledDifference, pooledRate } from '@/lib/core/replay/pooled';
import type { Statistic } from '@/lib/core/stats/statistic';
import { decisiveCorrection } from '@/lib/formats/release/replay-line';
import {
  correctedStarts,
  runCell,
  tallyCell,
  type Count,
  type Experiment,
  type Subject,
} from './experiment';
import { attemptsAt, type Attempts } from './starts';

type Figures = {
  labels: {
    replay?: string;
    run: string;
    sourceId: string;
    step: number;
    corrected: Tally;
    control: Tally;
    difference: Statistic;
    verdict: ReplayVerdict | null;
  }[];
  pooled: Record<'labels' | 'tasks' | 'confirmed', number> &
    Record<'corrected' | 'control' | 'difference', Statistic>;
};

export function testLabels(subjects: Subject[], options: Attempts): Experiment<Figures> {
  const labelled = subjects.filter(({ label }) => label?.verdict === 'decisive');
  const tests = labelled.flatMap((subject) => {
    const { label, run, group } = subject;
    const starts = label && decisiveCorrection(label) && correctedStarts(subject, label);
    if (!starts) return [];
    const { replay, step } = starts.corrected;
    return {
      about: { replay, run: run.id, sourceId: run.sourceId, step },
      group,
      corrected: attemptsAt(starts.corrected, options),
      control: attemptsAt(starts.control, options),
    };
  });
  if (!tests.length) {
    throw new Refusal(
      'invalid',
      `There is nothing to replay: no label corrects its decisive step (${plural(labelled.length, 'decisive label')}). --search and --repair need no correction.`,
    );
  }
  const warnings = [
    labelled.length > tests.length &&
      `Left out ${plural(labelled.length - tests.length, 'decisive label')} with no correction. --search needs none.`,
    options.attempts < fewestAttempts() &&
      `With ${plural(options.attempts, 'attempt')} no label can be confirmed. That takes ${fewestAttempts()} or more.`,
  ].filter((warning) => warning !== false);

  function summarise(count: Count) {
    const pairs = tests.map(({ about, group, corrected, control }) => ({
      about,
      group,
      changed: count(corrected),
      control: count(control),
    }));
    const labels = pairs.map(({ about, changed, control }) => {
      const { verdict, ...difference } = replayEffect(changed, control);
      return { ...about, corrected: changed, control, difference, verdict };
    });
    const whole = pairs.filter(({ changed, control }) => changed.reruns && control.reruns);
    const rate = (arm: 'changed' | 'control') =>
      pooledRate(
        whole.map((pair) => ({ group: pair.group, ...pair[arm] })),
        options.seed,
      );
    const pooled = {
      labels: whole.length,
      tasks: new Set(whole.map(({ group }) => group)).size,
      confirmed: labels.filter(({ verdict }) => verdict === 'confirmed').length,
      corrected: rate('changed'),
      control: rate('control'),
      difference: pooledDifference(whole, options.seed),
    };
    const tables = [
      {
        id: 'replay-labels',
        title: 'Each label, corrected and unchanged',
        description: "Reruns that succeeded, and the difference with Newcombe's 95% interval.",
        columns: ['Run', 'Step', 'Corrected', 'Control', 'Difference', 'Verdict'],
        keys: 1,
        rows: labels.map((label) => [
          runCell(label),
          { count: label.step },
          tallyCell(label.corrected),
          tallyCell(label.control),
          share(label.difference),
          {
            text: label.verdict ?? '-',
            exact: label.verdict ? Number(label.verdict === 'confirmed') : undefined,
          },
        ]),
      },
      {
        id: 'replay-pooled',
        title: 'All the labels',
        description: 'The mean share of reruns that succeeded. Intervals resample whole tasks.',
        columns: ['Labels', 'Tasks', 'Confirmed', 'Corrected', 'Control', 'Difference'],
        keys: 1,
        rows: [
          [
            { text: plural(pooled.labels, 'label') },
            { count: pooled.tasks },
            { count: pooled.confirmed },
            ...[pooled.corrected, pooled.control, pooled.difference].map(share),
          ],
        ],
      },
    ];
    const notes = [
      'A label is confirmed when its 95% interval lies above 0. An inconclusive one may have a poor correction, or too few attempts.',
    ];
    return { figures: { labels, pooled }, tables, notes };
  }

  const reruns = tests.flatMap(({ corrected, control }) => [...corrected, ...control]);
  return { reruns, warnings, summarise };
}
