import { z } from 'zod';
import { LONGEST_QUERY } from '../reading/find';
import { gradingViewSchema } from '../reading/grading-view';
import { BODY_WINDOW, OUTLINE_WINDOW } from '../reading/pages';
import {
  closingWordsSchema,
  comparisonSchema,
  findModeSchema,
  findResultSchema,
  outlineRowSchema,
  patternsSchema,
} from '../reading/schemas';
import { gradingSchema } from '../trace/grading';
import { outcomeSchema } from '../trace/run';
import { stepNumberSchema, stepSchema } from '../trace/step';
import { contract, downloadSchema, inProject, onRun } from './contract';

export const stepBodySchema = stepSchema.extend({
  /** The whole length, in code points, of each part that was cut, by its index. */
  lengths: z.record(z.string(), z.number().int()).optional(),
});
export type StepBody = z.infer<typeof stepBodySchema>;

export const runHeaderSchema = z.object({
  id: z.string(),
  sourceId: z.string(),
  /** What pages call the run. It tells it from the others in its project. */
  runName: z.string(),
  task: z.string(),
  taskId: z.string().nullable(),
  benchmark: z.string().nullable(),
  model: z.string().nullable(),
  agent: z.string().nullable(),
  /** Null, with the score, when the policy or the run's batch hides it. */
  outcome: outcomeSchema.nullable(),
  score: z.number().nullable(),
  finalAnswer: z.string().nullable(),
  /** Null when the run has none or the policy hides it. */
  reference: z.string().nullable(),
  stepCount: z.number().int(),
});
export type RunHeader = z.infer<typeof runHeaderSchema>;

/** The first screen of a run. Its size does not depend on the run's length. */
export const runViewSchema = z.object({
  run: runHeaderSchema,
  /** In brief. Absent when the run has none, or when the outcome or the reference is hidden. */
  grading: gradingViewSchema.optional(),
  /** For a lead, the settings that are off and so hide the grading of every run. */
  gradingNeeds: z.array(z.enum(['showOutcome', 'showReference'])).optional(),
  /** The step to open at. */
  start: stepNumberSchema,
  outline: z.array(outlineRowSchema),
  steps: z.array(stepBodySchema),
});
export type RunView = z.infer<typeof runViewSchema>;

/** All that is known about a run besides its steps, uncut. */
export const runContextSchema = runHeaderSchema
  .pick({ task: true, finalAnswer: true, reference: true })
  .extend({
    /** What the agent last said. Given only when the source names no final answer. */
    closingWords: closingWordsSchema.nullable(),
    /** The calls with which the agent ended, on the same condition. */
    closingAction: closingWordsSchema.nullable(),
    /** Absent when the run has none, or when the outcome or the reference is hidden. */
    grading: gradingSchema.optional(),
    facts: z.array(z.object({ name: z.string(), value: z.string() })),
    /** JSON text. */
    tools: z.string().nullable(),
    /** JSON text. Null when the outcome or the reference is hidden, since it can betray either. */
    metadata: z.string().nullable(),
  });
export type RunContext = z.infer<typeof runContextSchema>;

export const successSchema = runHeaderSchema
  .pick({ id: true, sourceId: true, runName: true, model: true, stepCount: true })
  .extend({ trial: z.string().nullable() });
export type Success = z.infer<typeof successSchema>;

const onStep = onRun.extend({ step: stepNumberSchema });
const stepWindow = (most: number) =>
  onRun.extend({
    from: stepNumberSchema.default(1),
    limit: z.number().int().min(1).max(most).default(most),
  });

export const getRunView = contract({
  id: 'run.view',
  route: 'GET /projects/{project}/runs/{run}/view',
  summary: 'The first screen of a run: its header, and the outline and steps from one step on',
  permission: 'read',
  input: onRun.extend({ around: stepNumberSchema.optional() }),
  output: runViewSchema,
});

export const getRunContext = contract({
  id: 'run.context',
  route: 'GET /projects/{project}/runs/{run}/context',
  summary: "A run's whole task, answer, reference, grading, tool schemas and source",
  permission: 'read',
  input: onRun,
  output: runContextSchema,
});

export const getOutline = contract({
  id: 'step.outline',
  route: 'GET /projects/{project}/runs/{run}/outline',
  summary: 'One line for each step, from step `from` on',
  permission: 'read',
  input: stepWindow(OUTLINE_WINDOW),
  output: z.object({ items: z.array(outlineRowSchema) }),
});

export const listSteps = contract({
  id: 'step.list',
  route: 'GET /projects/{project}/runs/{run}/steps',
  summary: 'Steps from step `from` on, with huge parts cut to their first page',
  permission: 'read',
  input: stepWindow(BODY_WINDOW),
  output: z.object({ items: z.array(stepBodySchema) }),
});

export const getStep = contract({
  id: 'step.get',
  route: 'GET /projects/{project}/runs/{run}/steps/{step}',
  summary: 'One whole step',
  permission: 'read',
  input: onStep,
  output: stepSchema,
});

export const getPartPage = contract({
  id: 'step.page',
  route: 'GET /projects/{project}/runs/{run}/steps/{step}/parts/{part}',
  summary: "One page of a part's text. Parts and pages count from 0",
  permission: 'read',
  input: onStep.extend({ part: z.number().int().min(0), page: z.number().int().min(0).default(0) }),
  output: z.object({ text: z.string() }),
});

export const findInRun = contract({
  id: 'step.find',
  route: 'GET /projects/{project}/runs/{run}/find',
  summary: 'Every place in a run where a text, or a whole value, appears',
  permission: 'read',
  input: onRun.extend({
    // zod counts UTF-16 units, and a code point can take two.
    query: z
      .string()
      .trim()
      .min(1)
      .max(2 * LONGEST_QUERY),
    mode: findModeSchema.default('text'),
  }),
  output: findResultSchema,
});

export const getPatterns = contract({
  id: 'step.patterns',
  route: 'GET /projects/{project}/runs/{run}/patterns',
  summary: "A run's loops, repeated texts, calls of results, and screenshots",
  permission: 'read',
  input: onRun,
  output: patternsSchema,
});

export const listSuccesses = contract({
  id: 'run.successes',
  route: 'GET /projects/{project}/runs/{run}/successes',
  summary: 'Successful runs of the same task, unless outcomes are hidden',
  permission: 'read',
  input: onRun,
  output: z.object({ items: z.array(successSchema) }),
});

export const compareWithSuccess = contract({
  id: 'run.compare',
  route: 'GET /projects/{project}/runs/{run}/successes/{other}',
  summary: 'A run aligned with a successful run of the same task',
  permission: 'read',
  input: onRun.extend({ other: z.string().max(200) }),
  output: comparisonSchema,
});

export const getImage = contract({
  id: 'image.get',
  route: 'GET /projects/{project}/images/{digest}',
  summary: "An image in one of the project's runs",
  permission: 'read',
  input: inProject.extend({ digest: z.string().max(64) }),
  output: downloadSchema,
});
