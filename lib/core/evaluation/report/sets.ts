import { z } from 'zod';
import { statisticSchema } from '../../stats/statistic';

const trailSchema = z.object({
  answered: z.number(),
  /** Traces with no usable prediction, which the scores leave out. */
  unanswered: z.number(),
  location: statisticSchema,
  joint: statisticSchema,
  weightedF1: statisticSchema,
});

/** A method's scores on runs in which several steps are marked. */
export const setScores = {
  compound: z.object({ hit: statisticSchema, precision: statisticSchema, recall: statisticSchema }),
  findings: z.object({
    location: statisticSchema,
    locationPrecision: statisticSchema,
    joint: statisticSchema,
    jointPrecision: statisticSchema,
    categoryF1: statisticSchema,
    categoryPrecision: statisticSchema,
  }),
  /** By the definitions of TRAIL's own script. Absent unless errors are marked in its taxonomy. */
  trail: trailSchema.extend({ byBenchmark: z.record(z.string(), trailSchema) }).optional(),
};
