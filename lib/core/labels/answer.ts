import { z } from 'zod';
import { stepNumberSchema } from '../trace/step';
import { field, valuesOf } from './field';
import { findingSchema, levelSchema } from './finding';

export const verdictSchema = z.enum(['decisive', 'compound', 'no_failure', 'undeterminable']);
export type Verdict = z.infer<typeof verdictSchema>;

const subgoalSchema = z.object({
  name: field(z.string(), { holds: 'prose' }),
  from: field(stepNumberSchema, { holds: 'steps' }),
  to: field(stepNumberSchema, { holds: 'steps' }),
  met: field(z.boolean(), { holds: 'structure' }),
});
export type Subgoal = z.infer<typeof subgoalSchema>;

const criticalNodeSchema = z.object({
  step: field(stepNumberSchema, { holds: 'steps' }),
  kind: field(z.enum(['irreversible', 'external_call', 'recovery', 'submission']), {
    holds: 'structure',
  }),
  sound: field(z.boolean(), { holds: 'structure' }),
});
export type CriticalNode = z.infer<typeof criticalNodeSchema>;

const luckFlagSchema = z.enum(['wrong_source', 'retries', 'no_recovery', 'stopped_early']);
export type LuckFlag = z.infer<typeof luckFlagSchema>;

/** The smallest rewrite of a step: the whole new text of one of its parts. */
export const correctionSchema = z.object({
  step: field(stepNumberSchema, { holds: 'steps' }),
  part: field(z.number().int().min(0), { holds: 'structure' }),
  text: field(z.string(), { holds: 'prose', wording: 'rewrite' }),
});
export type Correction = z.infer<typeof correctionSchema>;

const qualitySchema = z.number().int().min(1).max(5);

/** Whether a verdict is one of those that mark no step. */
export function isStepless(verdict: string | null): boolean {
  return verdict === 'no_failure' || verdict === 'undeterminable';
}

/** Everything in an answer besides its verdict and steps. The form follows each field's rule. */
const answerDetails = {
  /** Other steps that are as defensible as the decisive one. Strict figures ignore them. */
  alternatives: field(z.array(stepNumberSchema).optional(), {
    holds: 'steps',
    applies: ({ verdict }) => verdict === 'decisive',
  }),
  /** A class id in `taxonomy`. */
  failureClass: field(z.string().optional(), { holds: 'structure' }),
  /** The id of the taxonomy that `failureClass` and the findings' categories belong to. */
  taxonomy: field(z.string().optional(), { holds: 'structure' }),
  /** The class as the source spelled it. */
  sourceClass: field(z.string().optional(), { holds: 'prose', wording: 'name', asked: 'never' }),
  /** The responsible actor. */
  actor: field(z.string().optional(), {
    holds: 'prose',
    wording: 'name',
    applies: ({ steps }) => steps.length > 0,
  }),
  /** What should have happened at the step. */
  shouldHave: field(z.string().optional(), {
    holds: 'prose',
    written: true,
    applies: ({ verdict }) => !isStepless(verdict),
  }),
  /** Why this is the answer. Imported labels keep their explanation here. */
  reason: field(z.string().optional(), {
    holds: 'prose',
    written: true,
    applies: ({ verdict, aside }) => isStepless(verdict) || aside?.adoptedReason !== undefined,
  }),
  confidence: field(levelSchema.optional(), {
    holds: 'structure',
    applies: (_, { as }) => as === 'review',
  }),
  findings: field(z.array(findingSchema), { holds: 'fields', asked: 'findings' }),
  subgoals: field(z.array(subgoalSchema).optional(), {
    holds: 'fields',
    asked: 'subgoals',
    written: true,
  }),
  criticalNodes: field(z.array(criticalNodeSchema).optional(), {
    holds: 'fields',
    asked: 'criticalNodes',
    written: true,
  }),
  processQuality: field(qualitySchema.optional(), { holds: 'structure', asked: 'quality' }),
  outcomeQuality: field(qualitySchema.optional(), { holds: 'structure', asked: 'quality' }),
  luck: field(z.array(luckFlagSchema).optional(), { holds: 'structure', asked: 'quality' }),
  correction: field(correctionSchema.optional(), {
    holds: 'fields',
    asked: 'correction',
    written: true,
    applies: ({ steps, correction }) =>
      correction ? steps.includes(correction.step) : steps.length > 0,
  }),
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

/** The fields of an answer that may be unfinished, or hold findings alone. */
export const answerFieldsSchema = z.object({
  verdict: field(verdictSchema.nullable(), { holds: 'structure' }),
  steps: field(stepsSchema, { holds: 'steps' }),
  ...answerDetails,
});

/**
 * What the form keeps in case the person goes back to an earlier choice. It is saved with a draft,
 * and never submitted.
 */
const asideSchema = z.object({
  /** Rewrites of other parts and steps than the correction's. */
  rewrites: z.array(correctionSchema).optional(),
  /** The class chosen for the other kind of verdict: with steps, or without. */
  otherClass: answerFieldsSchema
    .pick({ failureClass: true, taxonomy: true, sourceClass: true })
    .optional(),
  /** The explanation that came with an adopted review, as it came. */
  adoptedReason: z.string().optional(),
});

/** An answer as it is being written. Every `Answer` is one. */
export const draftSchema = answerFieldsSchema.extend({ aside: asideSchema.optional() });
export type Draft = z.infer<typeof draftSchema>;

/** Whether an answer marks this step, or lists it as an alternative. */
export function acceptsStep(answer: Pick<Draft, 'steps' | 'alternatives'>, step: number): boolean {
  return answer.steps.includes(step) || (answer.alternatives?.includes(step) ?? false);
}

/** Alternatives as they are stored: each once, in order, and absent when there are none. */
export function tidyAlternatives(given: number[] = [], marked: number[]): number[] | undefined {
  const steps = [...new Set(given)].filter((step) => !marked.includes(step));
  return steps.length ? steps.sort((a, b) => a - b) : undefined;
}

/** Every step number that an answer points at, for checking it against its run. */
export function mentionedSteps(answer: Draft): number[] {
  return valuesOf(answerFieldsSchema, answer)
    .filter(({ holds }) => holds === 'steps')
    .map(({ value }) => Number(value));
}
