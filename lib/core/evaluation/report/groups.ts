import { z } from 'zod';
import { statisticSchema } from '../../stats/statistic';

/** Accuracy on a part of the runs: a length, a class, or one annotator's labels. */
export const sliceSchema = z.object({
  name: z.string(),
  exact: statisticSchema,
  within1: statisticSchema,
});
export type Slice = z.infer<typeof sliceSchema>;
