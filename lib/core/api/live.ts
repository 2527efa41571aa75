import { z } from 'zod';
import { gradingItemSchema } from '../trace/grading';
import { outcomeSchema, runSchema } from '../trace/run';
import {
  partSchema,
  pointerSchema,
  roleSchema,
  stepNumberSchema,
  stepSchema,
  usageSchema,
} from '../trace/step';
import { contract, inProject, pageFields, pageOf, unblindField } from './contract';

const liveId = z
  .string()
  .min(1)
  .max(500)
  .refine((id) => id !== '.' && id !== '..', 'A path cannot name this id');
const onLiveRun = inProject.extend({ id: liveId });

export const liveOpeningSchema = runSchema
  .pick({
    task: true,
    taskId: true,
    trial: true,
    benchmark: true,
    taskCategory: true,
    model: true,
    agent: true,
    versions: true,
    tools: true,
    metadata: true,
  })
  .partial();

const sentGradingSchema = z.strictObject({
  ...gradingItemSchema.shape,
  passed: gradingItemSchema.shape.passed.default(null),
  steps: gradingItemSchema.shape.steps.default([]),
});

export const liveEndingSchema = runSchema
  .pick({ score: true, finalAnswer: true, reference: true })
  .extend({ outcome: outcomeSchema, grading: z.array(sentGradingSchema).optional() });

const [text, thought, call, result, image] = partSchema.options;

/**
 * Unknown fields are refused. Otherwise the content of a misspelt field would be dropped silently.
 */
const sentStepSchema = z.strictObject({
  number: stepNumberSchema,
  role: roleSchema.optional(),
  actor: z.string().optional(),
  sourceRef: z.string().optional(),
  error: z.boolean().optional(),
  parent: stepNumberSchema.optional(),
  usage: usageSchema.strict().optional(),
  pointer: pointerSchema.strict().optional(),
  /** Shorthand for a first part of type `text`. */
  text: z.string().optional(),
  parts: z
    .array(
      z.discriminatedUnion('type', [
        text.strict(),
        thought.strict(),
        call.extend({ arguments: z.unknown().optional() }).strict(),
        result.strict(),
        image.strict(),
      ]),
    )
    .optional(),
});
export type SentStep = z.infer<typeof sentStepSchema>;

export const warningSchema = z.object({
  /** Null when no step is suspect. */
  suspectStep: z.number().nullable(),
  confidence: z.number(),
  feedback: z.string().nullable(),
});
export type Warning = z.infer<typeof warningSchema>;

const standing = z.object({
  id: z.string(),
  state: z.enum(['open', 'closed']),
  stepCount: z.number(),
  /** The id of the project's run that it was last frozen as. */
  run: z.string().nullable(),
  /** Why it could not be stored as a run. */
  problem: z.string().nullable(),
  /** Signs that the run which it was last frozen as was misread. */
  misreadings: z.array(z.string()),
});
const replySchema = standing.extend(warningSchema.shape);
export type LiveReply = z.infer<typeof replySchema>;

const liveRunSchema = standing.extend({
  task: z.string(),
  spanCount: z.number(),
  /** Its steps and its warning do not yet take in its latest spans. */
  catchingUp: z.boolean(),
  /** Hidden whenever the warning is, since it would reveal which runs of a batch are controls. */
  outcome: outcomeSchema.nullable(),
  closedBy: z.enum(['harness', 'silence']).nullable(),
  openedAt: z.string(),
  heardAt: z.string(),
  /** Null while it is hidden from the caller. */
  warning: warningSchema.nullable(),
});
export type LiveRun = z.infer<typeof liveRunSchema>;

const catchUpField = {
  catchUp: z
    .boolean()
    .default(true)
    .describe('Wait until steps and warnings take in the latest spans. Turn it off to poll'),
};

export const openLiveRun = contract({
  id: 'live.open',
  route: 'POST /projects/{project}/live-runs',
  summary: "Open a live run under the harness's own id. Safe to repeat",
  permission: 'ingest',
  input: onLiveRun.extend({ ...liveOpeningSchema.shape, ...unblindField }),
  output: replySchema,
});

export const appendLiveSteps = contract({
  id: 'live.append',
  route: 'POST /projects/{project}/live-runs/{id}/steps',
  summary: 'Append steps and get the suspect step, a confidence and feedback. Safe to repeat',
  permission: 'ingest',
  input: onLiveRun.extend({ steps: z.array(sentStepSchema).min(1).max(5000), ...unblindField }),
  output: replySchema,
});

export const closeLiveRun = contract({
  id: 'live.close',
  route: 'POST /projects/{project}/live-runs/{id}/close',
  summary: 'Close a live run with its outcome and freeze it into the project. Safe to repeat',
  permission: 'ingest',
  input: onLiveRun.extend({ ...liveEndingSchema.shape, ...unblindField }),
  output: replySchema,
});

export const receiveSpans = contract({
  id: 'live.spans',
  route: 'POST /projects/{project}/otlp/v1/traces',
  summary: 'Send spans by OTLP/HTTP, as protobuf or JSON. The reply follows that protocol',
  permission: 'ingest',
  input: inProject.extend({
    encoding: z.enum(['json', 'protobuf']).default('json').describe('Set by Content-Type'),
  }),
  output: z.object({
    partialSuccess: z.object({ rejectedSpans: z.number(), errorMessage: z.string() }).optional(),
  }),
  upload: true,
});

export const listLiveRuns = contract({
  id: 'live.list',
  route: 'GET /projects/{project}/live-runs',
  summary: 'Live runs, newest first, with the warnings that you may see',
  permission: 'manage',
  input: inProject.extend({
    state: standing.shape.state.default('open'),
    ...catchUpField,
    ...pageFields,
  }),
  output: pageOf(liveRunSchema).extend({ silenceMinutes: z.number() }),
});

export const getLiveRun = contract({
  id: 'live.get',
  route: 'GET /projects/{project}/live-runs/{id}',
  summary: 'A live run with its latest steps, and its suspect step if you may see the warning',
  permission: 'manage',
  input: onLiveRun.extend(catchUpField),
  output: liveRunSchema.extend({ steps: z.array(stepSchema) }),
});

export const watchLiveRuns = contract({
  id: 'live.watch',
  route: 'POST /projects/{project}/live-watches',
  summary: 'Choose to see the warnings of live runs. You can then never review them',
  permission: 'manage',
  input: inProject.extend({ ids: z.array(liveId).min(1).max(500), ...unblindField }),
  output: z.object({ watched: z.number() }),
  whenArchived: true,
});
