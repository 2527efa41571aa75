import { eitherAccepts, inSameTurn } from '@/lib/core/agreement/leniency';
import type { LeadTimePoint, MethodReport, Report, Slice } from '@/lib/core/evaluation/report';
import { groupBy } from '@/lib/core/group-by';
import { acceptsStep } from '@/lib/core/labels/answer';
import { comparableClasses } from '@/lib/core/labels/compare-classes';
import { turnStarts } from '@/lib/core/reading/turns';
import { allPairs } from '@/lib/core/stats/pairs';
import { undefinedStatistic, type Statistic } from '@/lib/core/stats/statistic';
import { LENGTH_BANDS, lengthBand } from '@/lib/core/trace/length';
import { THRESHOLDS } from '../answers';
import type { Case } from '../corpus/cases';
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

type Scorable = Pick<Decided, 'prediction' | 'group'> & { truth: { step: number } };

/** In steps; infinite when no step was named. */
function distance({ prediction, truth }: Scorable): number {
  return Math.abs((prediction.step ?? Infinity) - truth.step);
}

export function isHit(item: Decided): boolean {
  return distance(item) === 0;
}

function isInTurn({ run, truth, prediction: { step } }: Decided): boolean {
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

function slices<T extends Scorable>(groups: [string, T[]][], seed: number): Slice[] {
  return groups.map(([name, items]) => ({
    name,
    exact: shareOf(items, (item) => distance(item) === 0, seed),
    within1: shareOf(items, (item) => distance(item) <= 1, seed),
  }));
}

function largestFirst<T>(groups: Map<string, T[]>): [string, T[]][] {
  return [...groups].sort((a, b) => b[1].length - a[1].length || (a[0] < b[0] ? -1 : 1));
}

type Accuracy = Omit<MethodReport, 'description' | 'compound' | 'findings' | 'leadTime'>;

export function accuracy(all: Answered[], seed: number): Accuracy {
  const items = decided(all);
  const within = (steps: number) => shareOf(items, (item) => distance(item) <= steps, seed);
  const named = items.filter((item) => item.prediction.step !== null);
  const failures = (kind: string) => all.filter((i) => i.prediction.failure?.kind === kind).length;
  const bands = groupBy(items, (item) => lengthBand(item.run.steps.length));
  const classed = items.filter((item) => item.truth.label.failureClass);
  const classes = groupBy(classed, (item) => item.className ?? '');
  const reviews = all.flatMap(({ reviews, group, prediction }) =>
    reviews.map((truth) => ({ group, prediction, truth })),
  );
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
    byLength: slices(
      LENGTH_BANDS.map((band) => [band, bands.get(band) ?? []]),
      seed,
    ),
    byClass: slices(largestFirst(classes), seed),
    byAnnotator: slices(largestFirst(groupBy(reviews, ({ truth }) => truth.annotator)), seed),
  };
}

/** Over every pair of decisive reviews of one run. */
export function humanAgreement(cases: Case[], seed: number): Report['humanAgreement'] {
  const pairs = cases.flatMap(({ run, reviews, group }) =>
    allPairs(reviews).map(([a, b]) => ({
      group,
      apart: Math.abs(a.step - b.step),
      sameTurn: inSameTurn(turnStarts(run.steps), a.step, b.step),
      accepted: eitherAccepts({ ...a, steps: [a.step] }, { ...b, steps: [b.step] }),
    })),
  );
  const share = (agrees: (pair: (typeof pairs)[number]) => boolean): Statistic =>
    shareOf(pairs, agrees, seed, 'no run has two decisive labels');
  return {
    exact: share((pair) => pair.apart === 0),
    within1: share((pair) => pair.apart <= 1),
    sameTurn: share((pair) => pair.sameTurn),
    withAlternatives: share((pair) => pair.accepted),
  };
}

/**
 * How early and how well a method warns on a run in progress. At each threshold only its first
 * answer counts, since a harness would have acted on that one.
 */
export function leadTime(all: Answered[], seed: number): LeadTimePoint[] {
  if (!all.some((item) => item.prediction.commitments)) return [];
  const failed = decided(all);
  const succeeded = all.filter(({ truth }) => truth.kind === 'successful');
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
