import { z } from 'zod';
import { statisticSchema } from '../../stats/statistic';
import { laterStatistic } from './figures';

/** Accuracy, or people's agreement, on a part of the runs. */
export const sliceSchema = z.object({
  name: z.string(),
  exact: statisticSchema,
  sameTurn: laterStatistic,
  within1: statisticSchema,
});
export type Slice = z.infer<typeof sliceSchema>;

const slices = z.array(sliceSchema).default([]);

/** The groups in which both methods and people are measured. */
export const breakdownsSchema = z.object({
  byLength: slices,
  byBenchmark: slices,
  /** By the model that ran the agent. */
  byModel: slices,
  /** By each field that was asked for. */
  byField: z.record(z.string(), slices).default({}),
});
export type Breakdowns = z.infer<typeof breakdownsSchema>;

const bySettlementSchema = z.object({
  agreed: statisticSchema,
  ruled: statisticSchema,
  /** The annotators differ, and the label of one source was chosen for scoring. */
  disputed: statisticSchema,
  agreedLessRuled: statisticSchema,
  agreedLessDisputed: statisticSchema,
});

/** Accuracy by how the label was settled. A label with one review is in none of these. */
export const labelNoiseSchema = z.object({
  exact: bySettlementSchema,
  sameTurn: bySettlementSchema,
});
export type LabelNoise = z.infer<typeof labelNoiseSchema>;
