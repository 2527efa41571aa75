import { z } from 'zod';
import { statisticSchema } from '../../stats/statistic';
import { count } from './figures';

export const comparisonSchema = z.object({
  a: z.string(),
  b: z.string(),
  /** The exact accuracy of `a` less that of `b`, resampled in pairs by task. */
  difference: statisticSchema,
  onlyA: count,
  onlyB: count,
  mcnemarP: z.number(),
  mcnemarHolm: z.number(),
  bootstrapP: z.number(),
  bootstrapHolm: z.number(),
});
export type Comparison = z.infer<typeof comparisonSchema>;

export const lengthTrendSchema = z.object({
  method: z.string(),
  /** The change in the method's margin over the baseline when a run has twice the steps. */
  perDoubling: statisticSchema,
  p: z.number().nullable(),
  holm: z.number().nullable(),
});
export type LengthTrend = z.infer<typeof lengthTrendSchema>;

/** Every other method against one. Each list is corrected as a family of its own. */
export const baselineSchema = z.object({
  name: z.string(),
  /** The baseline is `b` in each. */
  comparisons: z.array(comparisonSchema),
  lengthTrends: z.array(lengthTrendSchema),
});
export type Baseline = z.infer<typeof baselineSchema>;
