import { z } from 'zod';
import { corpusSchema } from '../dashboard/corpus';
import { forecastSchema } from '../dashboard/forecast';
import { obstacleSchema } from '../dashboard/obstacles';
import { armsSchema } from '../dashboard/times';
import { disputeReasonSchema } from '../protocol/dispute';
import { statisticSchema } from '../stats/statistic';
import { contract, inProject, runStateSchema } from './contract';

const dashboardSchema = z.object({
  states: z.record(runStateSchema, z.number()),
  /** Left out of every other count, because the caller may still review them. */
  hiddenRuns: z.number(),
  /** Of `hiddenRuns`, those whose labels a change of policy holds back. */
  heldBack: z.number(),
  obstacles: z.array(obstacleSchema),
  /** Members' work on each of the last 30 days, in UTC. */
  throughput: z.array(z.object({ day: z.string(), reviews: z.number(), rulings: z.number() })),
  medianSeconds: statisticSchema,
  /** Empty unless the caller is a lead. */
  annotators: z.array(
    z.object({
      id: z.string(),
      name: z.string(),
      reviews: z.number(),
      recent: z.number(),
      medianSeconds: statisticSchema,
    }),
  ),
  backlog: z.object({
    oldestDays: z.number().nullable(),
    /** A run can have several reasons. */
    reasons: z.array(z.object({ reason: disputeReasonSchema, count: z.number() })),
  }),
  forecast: forecastSchema,
  corpus: corpusSchema,
  arms: armsSchema.nullable(),
});
export type Dashboard = z.infer<typeof dashboardSchema>;

export const getDashboard = contract({
  id: 'dashboard.get',
  route: 'GET /projects/{project}/dashboard',
  summary: 'Progress, pace, backlog, forecast, obstacles and the corpus so far',
  permission: 'readLabels',
  input: inProject.extend({ benchmark: z.string().optional(), model: z.string().optional() }),
  output: dashboardSchema,
});
