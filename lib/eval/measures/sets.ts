import type { MethodReport } from '@/lib/core/evaluation/report';
import { defaultClass } from '@/lib/core/labels/compare-classes';
import { DEFAULT_TAXONOMY } from '@/lib/core/labels/taxonomy-presets';
import { bootstrapSums } from '@/lib/core/stats/bootstrap';
import { undefinedStatistic, type Statistic } from '@/lib/core/stats/statistic';
import { listedFindings, type Prediction } from '../answers';
import { shareOf, type Answered } from './sample';

/** The share of `wanted` that is in `given`; 0 when nothing is wanted, as TRAIL scores it. */
export function covered<T>(wanted: T[], given: T[]): number {
  const [distinct, found] = [new Set(wanted), new Set(given)];
  return [...distinct].filter((item) => found.has(item)).length / (distinct.size || 1);
}

/** Precision is 0/0 on a run where nothing was named, so such a run counts against recall alone. */
function precision<T>(
  items: { group: string; wanted: T[]; given: T[] }[],
  seed: number,
  whenEmpty: string,
): Statistic {
  return shareOf(
    items.filter(({ given }) => given.length > 0),
    ({ given, wanted }) => covered(given, wanted),
    seed,
    items.length ? 'the method named no step' : whenEmpty,
  );
}

export function namedSteps({ step, steps }: Prediction): number[] {
  return step === null ? [] : (steps ?? [step]);
}

/** Any one step of a compound label is sufficient, so naming one is a hit. */
export function compoundScores(all: Answered[], seed: number): MethodReport['compound'] {
  const items = all.flatMap(({ truth, group, prediction }) =>
    truth.kind === 'compound'
      ? [{ group, prediction, wanted: truth.label.steps, given: namedSteps(prediction) }]
      : [],
  );
  const none = 'no run has a compound label';
  return {
    hit: shareOf(items, (i) => i.wanted.includes(i.prediction.step ?? 0), seed, none),
    precision: precision(items, seed, none),
    recall: shareOf(items, (i) => covered(i.wanted, i.given), seed, none),
  };
}

type Mark = { step: number; category?: string };
type Marked = { group: string; wanted: Mark[]; given: Mark[] };

/** Both sides' findings in one taxonomy. A method with no findings is scored on its named step. */
function marks({ group, findings = [], prediction }: Answered): Marked {
  const { failureClass, taxonomy } = prediction;
  // A span that is no step gets a number that no step has, so that it counts against precision.
  const listed = listedFindings(prediction).map(({ step, category }, at) => ({
    step: step ?? -1 - at,
    category,
  }));
  const given = listed.length
    ? listed
    : namedSteps(prediction).map((step) => ({ step, category: failureClass }));
  const used = [
    ...findings.map((f) => f.taxonomy),
    ...(given.some((m) => m.category) ? [taxonomy] : []),
  ];
  const shared = new Set(used.map((id) => id ?? DEFAULT_TAXONOMY.id)).size <= 1;
  const inCommonTerms = ({ step, category }: Mark, own?: string): Mark => ({
    step,
    category: shared
      ? category
      : (defaultClass({ failureClass: category, taxonomy: own }) ?? category),
  });
  return {
    group,
    wanted: findings.map((finding) => inCommonTerms(finding, finding.taxonomy)),
    given: given.map((mark) => inCommonTerms(mark, taxonomy)),
  };
}

const NO_FINDINGS = 'no run has findings';

type Categorised = { group: string; wanted: string[]; given: string[] };

/** On each category's presence in a run, weighted by the runs that truly have it. */
function weightedByCategory(
  items: Categorised[],
  score: (both: number, wanted: number, given: number) => number,
  seed: number,
  whenEmpty: string,
): Statistic {
  const categories = [...new Set(items.flatMap((item) => item.wanted))];
  const rows = items.map((item) =>
    categories.flatMap((category) => {
      const has = (some: string[]) => Number(some.includes(category));
      return [has(item.wanted) * has(item.given), has(item.wanted), has(item.given)];
    }),
  );
  const estimate = (sums: Float64Array) => {
    let [total, support] = [0, 0];
    for (let at = 0; at < sums.length; at += 3) {
      const [both = 0, wanted = 0, given = 0] = [sums[at], sums[at + 1], sums[at + 2]];
      if (both) total += wanted * score(both, wanted, given);
      support += wanted;
    }
    return total / support;
  };
  const groups = items.map((item) => item.group);
  const whenUndefined = 'no finding has a category';
  return bootstrapSums(rows, estimate, { groups, seed, whenEmpty, whenUndefined });
}

export function categoryF1(items: Categorised[], seed: number, whenEmpty: string): Statistic {
  return weightedByCategory(items, (b, w, g) => (2 * b) / (w + g), seed, whenEmpty);
}

/**
 * Scores after those of the TRAIL benchmark, on steps and on classes however they are spelt. They
 * measure recall alone, so precision is reported beside each. TRAIL's own are in trail.ts.
 */
export function findingScores(all: Answered[], seed: number): MethodReport['findings'] {
  const items = all.filter((item) => item.findings).map(marks);
  const by = (key: (mark: Mark) => unknown) =>
    items.map(({ group, wanted, given }) => ({
      group,
      wanted: wanted.map(key),
      given: given.map(key),
    }));
  const recall = (key: (mark: Mark) => unknown) =>
    shareOf(by(key), ({ wanted, given }) => covered(wanted, given), seed, NO_FINDINGS);
  const place = (mark: Mark) => mark.step;
  // A mark with no category matches nothing, not even another without one.
  const pair = (mark: Mark) => (mark.category ? `${mark.step} ${mark.category}` : mark);
  const named = (some: Mark[]) => some.flatMap((mark) => mark.category ?? []);
  const classes = items.map((i) => ({ ...i, wanted: named(i.wanted), given: named(i.given) }));
  const unclassed = items.length > 0 && !items.some((i) => i.given.some((mark) => mark.category));
  const ifClassed = (measure: () => Statistic) =>
    unclassed ? undefinedStatistic('the method named no category') : measure();
  return {
    location: recall(place),
    locationPrecision: precision(by(place), seed, NO_FINDINGS),
    joint: ifClassed(() => recall(pair)),
    jointPrecision: ifClassed(() => precision(by(pair), seed, NO_FINDINGS)),
    categoryF1: ifClassed(() => categoryF1(classes, seed, NO_FINDINGS)),
    categoryPrecision: ifClassed(() =>
      weightedByCategory(classes, (b, _, g) => b / g, seed, NO_FINDINGS),
    ),
  };
}
