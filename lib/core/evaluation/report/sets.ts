import { z } from 'zod';
import { statisticSchema } from '../../stats/statistic';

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
};
