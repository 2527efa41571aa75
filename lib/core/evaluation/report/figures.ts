import { z } from 'zod';
import { statisticSchema, undefinedStatistic } from '../../stats/statistic';

export const count = z.number().int().min(0);

/** A figure that a stored report may lack. */
export const laterStatistic = statisticSchema.default(
  undefinedStatistic('an earlier version of Faultline made this report'),
);
