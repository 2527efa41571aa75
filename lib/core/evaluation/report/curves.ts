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
});
export type Ablation = z.infer<typeof ablationSchema>;
