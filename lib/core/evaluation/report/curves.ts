import { z } from 'zod';
import { statisticSchema } from '../../stats/statistic';
import { count } from './figures';

export const leadTimePointSchema = z.object({
  threshold: z.number(),
  /** The share of failed runs on which the method's confidence reached the threshold. */
  committed: statisticSchema,
  /**
   * The share of failed runs on which its first answer to reach the threshold named the decisive
   * step.
   */
  exact: statisticSchema,
  /**
   * The mean number of steps left when the method first reached the threshold. A run on which it
   * never did counts as 0. Leaving such runs out would make a higher threshold look earlier
   * whenever only long runs reach it.
   */
  lead: statisticSchema,
  leadWhenRight: statisticSchema,
  falseAlarms: statisticSchema,
});
export type LeadTimePoint = z.infer<typeof leadTimePointSchema>;

/** Of one answer on a finished run, without training. */
export const runCostSchema = z.object({
  tokens: statisticSchema,
  seconds: statisticSchema,
  /** The runs on which a reply came from the cache. */
  cachedRuns: count,
});

/** A figure over several seeds. A seed on which it has no value is left out of the summary. */
const spreadSchema = z.object({
  /** One for each seed, in order. */
  values: z.array(z.number().nullable()),
  mean: z.number().nullable(),
  /** The sample standard deviation, which divides by one less than the number of values. */
  sd: z.number().nullable(),
  min: z.number().nullable(),
  max: z.number().nullable(),
});
export type Spread = z.infer<typeof spreadSchema>;

export const ABLATION_KINDS = ['size', 'encoding', 'benchmark', 'model'] as const;
export type AblationKind = (typeof ABLATION_KINDS)[number];

export const ablationSchema = z.object({
  kind: z.enum(ABLATION_KINDS),
  setting: z.string(),
  method: z.string(),
  /** The mean number of runs learnt from, over the folds. */
  trainingRuns: count,
  exact: statisticSchema,
  falseAttribution: statisticSchema,
  /** With more than one seed. The figures above are those of the first. */
  overSeeds: z
    .object({
      seeds: z.array(z.number().int()),
      exact: spreadSchema,
      falseAttribution: spreadSchema,
    })
    .optional(),
});
export type Ablation = z.infer<typeof ablationSchema>;
