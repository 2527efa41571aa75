import { z } from 'zod';
import { groupBy } from '../group-by';
import type { Taxonomy } from '../labels/taxonomy';
import { alphaPosition, ordinalAlpha } from '../stats/alpha';
import { bootstrapMedian, DEFAULT_RESAMPLES, DEFAULT_SEED } from '../stats/bootstrap';
import type { Category } from '../stats/categories';
import { kappaAndAlpha, kappaByLength } from '../stats/kappa';
import {
  agreementWithin,
  exactAgreement,
  meanOfPairs,
  setOverlap,
  shareOfTests,
} from '../stats/pairs';
import { statisticSchema as figure, type Statistic } from '../stats/statistic';
import { agreesLeniently, ASPECTS, unitsOf, type Aspect } from './aspects';
import type { Leniency } from './leniency';
import type { Comparison } from './records';

const methodSchema = z.object({ seed: z.number(), resamples: z.number() });
export type Method = z.infer<typeof methodSchema>;

export const LARGE_SAMPLE = 5000;

/**
 * The seed and the number of resamples. Large samples get fewer resamples to save time: the
 * simulation error of a bound shrinks with the square root of both numbers, so 500 resamples of a
 * large sample are more exact than 2,000 of 1,000 items.
 */
export function methodFor(items: number): Method {
  return { seed: DEFAULT_SEED, resamples: items > LARGE_SAMPLE ? 500 : DEFAULT_RESAMPLES };
}

const nominalSchema = z.object({ exact: figure, kappa: figure, alpha: figure });
const ratingSchema = z.object({ exact: figure, within1: figure, alpha: figure });

export const summarySchema = z.object({
  /** Pairs of reviews, whatever their verdicts. */
  pairs: z.number(),
  runs: z.number(),
  reviewers: z.number(),
  /** Pairs in which both verdicts are decisive. The step figures use these. */
  decisivePairs: z.number(),
  leftOutPairs: z.number(),
  /** Of `decisivePairs`, those in which a review lists an alternative. */
  pairsWithAlternatives: z.number(),
  /**
   * The coefficient to report. Kappa assumes the same two reviewers throughout, so with more
   * reviewers it is alpha.
   */
  headline: z.enum(['kappa', 'alpha']),
  step: nominalSchema.extend({
    sameTurn: figure,
    withAlternatives: figure,
    within1: figure,
    within3: figure,
    within5: figure,
    alphaPosition: figure,
    kappaByLength: figure,
    meanDistance: figure,
    medianDistance: figure,
  }),
  verdict: nominalSchema,
  class: nominalSchema,
  compound: nominalSchema.extend({ overlap: figure }),
  processQuality: ratingSchema,
  outcomeQuality: ratingSchema,
  criticalNodes: z.object({ overlap: figure, soundness: figure }),
  method: methodSchema,
});
export type Summary = z.infer<typeof summarySchema>;

const isDecisive = ({ a, b }: Comparison): boolean => ASPECTS.step.pick(a, b, []) !== null;

const hasAlternatives = (pair: Comparison): boolean =>
  Boolean(pair.a.alternatives?.length || pair.b.alternatives?.length) && isDecisive(pair);

/** Gives the share of the decisive pairs that agree by a lenient rule. */
export function lenientShares(
  pairs: readonly Comparison[],
  method: Method,
): (rule: Leniency) => Statistic {
  const byRun = [...groupBy(pairs.filter(isDecisive), ({ run }) => run).values()];
  const options = { ...method, whenEmpty: ASPECTS.step.whenEmpty };
  return (rule) => shareOfTests(byRun, (pair) => agreesLeniently(pair, rule), options);
}

function stepFigures(pairs: readonly Comparison[], method: Method): Summary['step'] {
  const units = unitsOf(pairs, ASPECTS.step);
  const options = { ...method, whenEmpty: ASPECTS.step.whenEmpty };
  const distances = units.map((unit) => unit.pairs.map(([a, b]) => Math.abs(a - b)));
  const lenient = lenientShares(pairs, method);
  return {
    exact: exactAgreement(units, options),
    sameTurn: lenient('sameTurn'),
    withAlternatives: lenient('withAlternatives'),
    within1: agreementWithin(units, 1, options),
    within3: agreementWithin(units, 3, options),
    within5: agreementWithin(units, 5, options),
    ...kappaAndAlpha(units, options),
    alphaPosition: alphaPosition(units, options),
    kappaByLength: kappaByLength(units, options),
    meanDistance: meanOfPairs(units, (a, b) => Math.abs(a - b), options),
    medianDistance: bootstrapMedian(distances, options),
  };
}

/** Every agreement figure for one set of pairs. */
export function summarise(pairs: readonly Comparison[], taxonomies: Taxonomy[]): Summary {
  const method = methodFor(pairs.length);
  const sample = <T>(aspect: Aspect<T>) =>
    [unitsOf(pairs, aspect, taxonomies), { ...method, whenEmpty: aspect.whenEmpty }] as const;
  const nominal = <T extends Category>(aspect: Aspect<T>) => {
    const units = sample(aspect);
    return { exact: exactAgreement(...units), ...kappaAndAlpha(...units) };
  };
  const rating = (aspect: Aspect<number>) => {
    const [units, options] = sample(aspect);
    return {
      exact: exactAgreement(units, options),
      within1: agreementWithin(units, 1, options),
      alpha: ordinalAlpha(units, options),
    };
  };

  const reviewers = new Set<string>();
  for (const { a, b } of pairs) reviewers.add(a.reviewer).add(b.reviewer);
  const step = stepFigures(pairs, method);
  const decisivePairs = step.exact.n;
  return {
    pairs: pairs.length,
    runs: new Set(pairs.map((pair) => pair.run)).size,
    reviewers: reviewers.size,
    decisivePairs,
    leftOutPairs: pairs.length - decisivePairs,
    pairsWithAlternatives: pairs.filter(hasAlternatives).length,
    headline: reviewers.size > 2 ? 'alpha' : 'kappa',
    step,
    verdict: nominal(ASPECTS.verdict),
    class: nominal(ASPECTS.class),
    compound: { ...nominal(ASPECTS.compound), overlap: setOverlap(...sample(ASPECTS.overlap)) },
    processQuality: rating(ASPECTS.process),
    outcomeQuality: rating(ASPECTS.outcome),
    criticalNodes: {
      overlap: setOverlap(...sample(ASPECTS.nodes)),
      soundness: exactAgreement(...sample(ASPECTS.soundness)),
    },
    method,
  };
}
