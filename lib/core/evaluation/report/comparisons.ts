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
