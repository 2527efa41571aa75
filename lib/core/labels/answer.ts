import { z } from 'zod';
import { stepNumberSchema } from '../trace/step';
import { findingSchema, levelSchema } from './finding';

export const verdictSchema = z.enum(['decisive', 'compound', 'no_failure', 'undeterminable']);
export type Verdict = z.infer<typeof verdictSchema>;

export const subgoalSchema = z.object({
  name: z.string(),
  from: stepNumberSchema,
  to: stepNumberSchema,
  met: z.boolean(),
});
export type Subgoal = z.infer<typeof subgoalSchema>;

export const criticalNodeSchema = z.object({
  step: stepNumberSchema,
  kind: z.enum(['irreversible', 'external_call', 'recovery', 'submission']),
  sound: z.boolean(),
});
export type CriticalNode = z.infer<typeof criticalNodeSchema>;

export const luckFlagSchema = z.enum(['wrong_source', 'retries', 'no_recovery', 'stopped_early']);
export type LuckFlag = z.infer<typeof luckFlagSchema>;

/** The smallest rewrite of a step: the whole new text of one of its parts. */
export const correctionSchema = z.object({
  step: stepNumberSchema,
  part: z.number().int().min(0),
  text: z.string(),
});
export type Correction = z.infer<typeof correctionSchema>;

const qualitySchema = z.number().int().min(1).max(5);

/** Everything in an answer besides its verdict and steps. */
export const answerDetails = {
  /** A class id in `taxonomy`. */
  failureClass: z.string().optional(),
  /** The id of the taxonomy that `failureClass` and the findings' categories belong to. */
  taxonomy: z.string().optional(),
  /** The class as the source spelled it. */
  sourceClass: z.string().optional(),
  /** The responsible actor. */
  actor: z.string().optional(),
  /** What should have happened at the step. */
  shouldHave: z.string().optional(),
  /** Why this is the answer. Imported labels keep their explanation here. */
  reason: z.string().optional(),
  confidence: levelSchema.optional(),
  findings: z.array(findingSchema),
  subgoals: z.array(subgoalSchema).optional(),
  criticalNodes: z.array(criticalNodeSchema).optional(),
  processQuality: qualitySchema.optional(),
  outcomeQuality: qualitySchema.optional(),
  luck: z.array(luckFlagSchema).optional(),
  correction: correctionSchema.optional(),
};

const stepsSchema = z.array(stepNumberSchema);

/** A finished answer. The verdict fixes the number of steps. */
export const answerSchema = z.discriminatedUnion('verdict', [
  z.object({
    verdict: z.literal('decisive'),
    steps: z.tuple([stepNumberSchema], 'A decisive verdict has exactly one step'),
    ...answerDetails,
  }),
  z.object({
    verdict: z.literal('compound'),
    steps: z
      .tuple([stepNumberSchema, stepNumberSchema], stepNumberSchema)
      .refine((steps) => new Set(steps).size === steps.length, 'A step is listed twice'),
    ...answerDetails,
  }),
  z.object({
    verdict: z.enum(['no_failure', 'undeterminable']),
    steps: stepsSchema.max(0, 'This verdict has no steps'),
    ...answerDetails,
  }),
]);
export type Answer = z.infer<typeof answerSchema>;

/** An answer that may be unfinished, or hold findings alone. Every `Answer` is one. */
export const draftSchema = z.object({
  verdict: verdictSchema.nullable(),
  steps: stepsSchema,
  ...answerDetails,
});
export type Draft = z.infer<typeof draftSchema>;
