import { inSameTurn } from '@/lib/core/agreement/leniency';
import type { LeadTimePoint, MethodReport } from '@/lib/core/evaluation/report';
import { acceptsStep } from '@/lib/core/labels/answer';
import { comparableClasses } from '@/lib/core/labels/compare-classes';
import { turnStarts } from '@/lib/core/reading/turns';
import { undefinedStatistic, type Statistic } from '@/lib/core/stats/statistic';
import { THRESHOLDS } from '../answers';
import {
  decided,
  meanOf,
  NO_DECISIVE,
  NO_SUCCESSFUL,
  shareOf,
  successful,
  type Answered,
  type Decided,
} from './sample';

export type Scorable = Pick<Decided, 'run' | 'prediction' | 'group'> & { truth: { step: number } };

/** In steps; infinite when no step was named. */
export function distance({ prediction, truth }: Scorable): number {
  return Math.abs((prediction.step ?? Infinity) - truth.step);
}

export function isHit(item: Scorable): boolean {
  return distance(item) === 0;
}

export function isInTurn({ run, truth, prediction: { step } }: Scorable): boolean {
  // A step past the end of the run would otherwise fall into its last turn.
  if (step === null || step > run.steps.length) return false;
  return inSameTurn(turnStarts(run.steps), step, truth.step);
}

function isAccepted({ truth, prediction: { step } }: Decided): boolean {
  return step !== null && acceptsStep(truth.label, step);
}

export function exactAccuracy(items: Answered[], seed: number): Statistic {
  return shareOf(decided(items), isHit, seed);
}

export function falseAttribution(items: Answered[], seed: number): Statistic {
  return shareOf(successful(items), (item) => item.prediction.step !== null, seed, NO_SUCCESSFUL);
}

function topK(items: Decided[], k: number, seed: number): Statistic {
  if (items.length && !items.some((item) => item.prediction.ranking)) {
    return undefinedStatistic('the method ranked no steps');
  }
  const top = ({ prediction }: Decided) => prediction.ranking?.slice(0, k) ?? [prediction.step];
  return shareOf(items, (item) => top(item).includes(item.truth.step), seed);
}

function sameActor({ run, truth, prediction }: Decided): boolean {
  const actor = (named: string | undefined, step: number) =>
    (named ?? run.steps[step - 1]?.actor)?.trim().toLowerCase();
  if (prediction.step === null) return false;
  return actor(prediction.actor, prediction.step) === actor(truth.label.actor, truth.step);
}

function classAccuracy(items: Decided[], seed: number): Statistic {
  const classed = items.filter((item) => item.truth.label.failureClass);
  if (classed.length && !items.some((item) => item.prediction.failureClass)) {
    return undefinedStatistic('the method named no class');
  }
  const same = ({ prediction, truth }: Decided) => {
    const pair = comparableClasses(prediction, truth.label);
    return pair !== null && pair[0] === pair[1];
  };
  return shareOf(classed, same, seed, 'no label has a class');
}

type Accuracy = Pick<
  MethodReport,
  | 'n'
  | 'hits'
  | 'exact'
  | 'sameTurn'
  | 'withAlternatives'
  | `within${1 | 3 | 5}`
  | `top${3 | 5}`
  | 'meanDistance'
  | 'actor'
  | 'failureClass'
  | 'falseAttribution'
  | 'abstained'
  | 'unusable'
  | 'missing'
  | 'windowed'
>;

export function accuracy(all: Answered[], seed: number): Accuracy {
  const items = decided(all);
  const within = (steps: number) => shareOf(items, (item) => distance(item) <= steps, seed);
  const named = items.filter((item) => item.prediction.step !== null);
  const failures = (kind: string) => all.filter((i) => i.prediction.failure?.kind === kind).length;
  return {
    n: items.length,
    hits: items.filter(isHit).length,
    exact: within(0),
    sameTurn: shareOf(items, isInTurn, seed),
    withAlternatives: shareOf(items, isAccepted, seed),
    within1: within(1),
    within3: within(3),
    within5: within(5),
    top3: topK(items, 3, seed),
    top5: topK(items, 5, seed),
    meanDistance: meanOf(named, distance, seed, 'no step was named on a labelled run'),
    actor: shareOf(items, sameActor, seed),
    failureClass: classAccuracy(items, seed),
    falseAttribution: falseAttribution(all, seed),
    abstained: items.filter(({ prediction }) => !prediction.step && !prediction.failure).length,
    unusable: failures('unusable'),
    missing: failures('missing'),
    windowed: all.filter((item) => item.prediction.windowed).length,
  };
}

/**
 * How early and how well a method warns on a run in progress. At each threshold only its first
 * answer counts, since a harness would have acted on that one.
 */
export function leadTime(all: Answered[], seed: number): LeadTimePoint[] {
  if (!all.some((item) => item.prediction.commitments)) return [];
  const failed = decided(all);
  // A successful run that a predictions file leaves out is neither alarmed nor cleared.
  const succeeded = all.filter((i) => i.truth.kind === 'successful' && i.prediction.commitments);
  return THRESHOLDS.map((threshold, level) => {
    const runs = failed.map(({ run, group, truth, prediction }) => {
      const first = prediction.commitments?.[level];
      const left = first ? run.steps.length - first.at : 0;
      return { group, left, committed: Boolean(first), right: first?.step === truth.step };
    });
    const right = runs.filter((run) => run.right);
    const alarmed = (item: Answered) => Boolean(item.prediction.commitments?.[level]);
    return {
      threshold,
      committed: shareOf(runs, (run) => run.committed, seed),
      exact: shareOf(runs, (run) => run.right, seed),
      lead: meanOf(runs, (run) => run.left, seed, NO_DECISIVE),
      leadWhenRight: meanOf(right, (run) => run.left, seed, 'no commitment was right'),
      falseAlarms: shareOf(succeeded, alarmed, seed, NO_SUCCESSFUL),
    };
  });
}
