import { z } from 'zod';
import { verdictSchema } from '../labels/answer';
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
      standing: z.enum(['exempt', 'no_training', 'training', 'finished', 'passed', 'not_passed']),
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

const runsSchema = pageOf(
  scoreSchema.extend({
    id: z.string(),
    sourceId: z.string(),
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
