import { z } from 'zod';
import { statisticSchema } from '../../stats/statistic';
import { baselineSchema, comparisonSchema } from './comparisons';
import { ablationSchema, leadTimePointSchema, runCostSchema } from './curves';
import { count, laterStatistic } from './figures';
import { breakdownsSchema, labelNoiseSchema, sliceSchema } from './groups';
import { setScores } from './sets';

export * from './comparisons';
export * from './curves';
export * from './groups';

const methodReportSchema = z.object({
  description: z.string(),
  /** Scored for scripts that read it, and left out of the tables of methods. */
  unlisted: z.boolean().optional(),
  /** The runs with a decisive label. */
  n: count,
  hits: count,
  exact: statisticSchema,
  /** The named step is in the same turn as the decisive one. */
  sameTurn: laterStatistic,
  /** The named step is the decisive one, or one of the label's alternatives. */
  withAlternatives: laterStatistic,
  within1: statisticSchema,
  within3: statisticSchema,
  within5: statisticSchema,
  top3: statisticSchema,
  top5: statisticSchema,
  meanDistance: statisticSchema,
  actor: statisticSchema,
  failureClass: statisticSchema,
  falseAttribution: statisticSchema,
  /** Runs with a decisive label on which the method named no step. */
  abstained: count,
  unusable: count,
  missing: count,
  windowed: count,
  ...setScores,
  ...breakdownsSchema.shape,
  byClass: z.array(sliceSchema),
  byAnnotator: z.array(sliceSchema),
  labelNoise: labelNoiseSchema.optional(),
  /** Empty for a method that cannot answer on a run in progress. */
  leadTime: z.array(leadTimePointSchema),
  /** Absent from reports of earlier versions. */
  cost: runCostSchema.optional(),
  usage: z
    .object({ requests: count, cached: count, promptTokens: count, replyTokens: count })
    .optional(),
});
export type MethodReport = z.infer<typeof methodReportSchema>;

export const reportSchema = z.object({
  version: z.literal(1),
  seed: z.number().int(),
  versions: z.object({ faultline: z.string(), node: z.string() }),
  release: z.object({ name: z.string(), digest: z.string() }).nullable(),
  /** The model that judged. Its address and key are never recorded. */
  model: z.string().nullable(),
  referenceGiven: z.boolean(),
  /** Absent from reports that were made before methods could be given it. */
  gradingGiven: z.boolean().optional(),
  derivedLabels: count,
  shuffledLabels: z.boolean(),
  data: z.object({
    /** SHA-256 over the ids and labels of the runs scored, whatever they were read from. */
    digest: z.string(),
    runs: count,
    tasks: count,
    decisive: count,
    /** Of the decisive labels, those that list an alternative. */
    withAlternatives: count.default(0),
    compound: count,
    successful: count,
    /** Runs outside strict accuracy and false attribution, by reason. */
    leftOut: z.record(z.string(), count),
  }),
  /** The expected exact accuracy of a uniform guess. */
  chance: statisticSchema,
  /** How often two labels of one run name the same step: the yardstick for any method. */
  humanAgreement: z.object({
    exact: statisticSchema,
    within1: statisticSchema,
    sameTurn: laterStatistic,
    withAlternatives: laterStatistic,
    ...breakdownsSchema.shape,
  }),
  methods: z.record(z.string(), methodReportSchema),
  comparisons: z.array(comparisonSchema),
  /** Absent when the baseline failed, and from early reports. */
  baseline: baselineSchema.optional(),
  ablations: z.array(ablationSchema),
  /** The methods and ablations that failed, and so are missing. `warnings` names them too. */
  failed: z.array(z.object({ name: z.string(), reason: z.string() })).default([]),
  /** How the figures were made, in sentences. */
  notes: z.array(z.string()),
  warnings: z.array(z.string()),
});
export type Report = z.infer<typeof reportSchema>;
