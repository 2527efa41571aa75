import { z } from 'zod';
import { answerSchema, verdictSchema } from '../labels/answer';
import { STANDINGS } from '../protocol/calibration';
import { contract, inProject, pageFields, pageOf, unblindField } from './contract';
import { runIdsSchema } from './run-table';

const purposeSchema = z.enum(['training', 'check', 'corpus']);
export type CalibrationPurpose = z.infer<typeof purposeSchema>;

const scoreSchema = z.object({ answered: z.number(), correct: z.number() });

const calibrationSchema = z.object({
  /** How many runs serve each purpose. `corpus` counts those that could be added. */
  counts: z.record(purposeSchema, z.number()),
  /** Runs that the caller may still review, which no list or count includes. */
  blindRuns: z.number(),
  annotators: z.array(
    z.object({
      id: z.string(),
      name: z.string(),
      training: scoreSchema.extend({ total: z.number() }),
      checks: scoreSchema,
      standing: z.enum(STANDINGS),
    }),
  ),
});
export type Calibration = z.infer<typeof calibrationSchema>;

export const getCalibration = contract({
  id: 'calibration.get',
  route: 'GET /projects/{project}/calibration',
  summary: "How many calibration runs there are, and each annotator's results",
  permission: 'manage',
  input: inProject,
  output: calibrationSchema,
});

/** How an answer on a training run compares with the trusted label. */
export const feedbackSchema = z.object({ correct: z.boolean(), trusted: answerSchema });
export type Feedback = z.infer<typeof feedbackSchema>;

const trainingSchema = scoreSchema.extend({
  total: z.number(),
  /** The share of `total` that must match before the queue opens, if the policy sets one. */
  passMark: z.number().nullable(),
  standing: z.enum(STANDINGS),
  /** The runs answered so far, in the order of answering. */
  items: z.array(z.object({ run: z.string(), task: z.string(), correct: z.boolean() })),
});
export type Training = z.infer<typeof trainingSchema>;

export const getTraining = contract({
  id: 'calibration.getOwn',
  route: 'GET /projects/{project}/training',
  summary: 'Your progress in the training round, its pass mark, and which answers matched',
  permission: 'review',
  input: inProject,
  output: trainingSchema,
});

const runsSchema = pageOf(
  scoreSchema.extend({
    id: z.string(),
    sourceId: z.string(),
    runName: z.string(),
    task: z.string(),
    /** Where the trusted label comes from: "Ruling" or a data set. */
    from: z.string().nullable(),
    /** Null until the run is used for calibration. */
    trusted: z.object({ verdict: verdictSchema, steps: z.array(z.number()) }).nullable(),
  }),
);
export type CalibrationRuns = z.infer<typeof runsSchema>;

export const listCalibrationRuns = contract({
  id: 'calibration.listRuns',
  route: 'GET /projects/{project}/calibration/runs',
  summary: 'Training runs, hidden checks, or the corpus runs that have a trusted label',
  permission: 'manage',
  input: inProject.extend({ purpose: purposeSchema.default('training'), ...pageFields }),
  output: runsSchema,
});

export const setCalibration = contract({
  id: 'calibration.set',
  route: 'POST /projects/{project}/calibration/runs',
  summary: 'Make runs with a trusted label training runs or hidden checks, or corpus runs again',
  permission: 'manage',
  input: inProject.extend({
    purpose: purposeSchema,
    runs: runIdsSchema.optional(),
    /** In place of `runs`: this many corpus runs with a trusted label, at random. */
    count: z.number().int().min(1).max(1000).optional(),
    ...unblindField,
  }),
  output: z.object({ changed: z.number() }),
});
