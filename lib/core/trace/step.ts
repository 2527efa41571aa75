import { z } from 'zod';

export const stepNumberSchema = z.number().int().min(1).max(2_000_000_000);

export const partSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal('thought'), text: z.string() }),
  z.object({
    type: z.literal('tool_call'),
    name: z.string(),
    callId: z.string().optional(),
    /** Text, usually JSON. It stays text because a malformed call is evidence. */
    arguments: z.string(),
  }),
  z.object({
    type: z.literal('tool_result'),
    name: z.string().optional(),
    callId: z.string().optional(),
    text: z.string(),
    isError: z.boolean().optional(),
  }),
  z.object({
    type: z.literal('image'),
    /** SHA-256 of the bytes, in hex. Absent when the source only points at an image. */
    digest: z.string().optional(),
    mediaType: z.string().optional(),
    /** The path or URL that the source gave. Shown as text and never requested. */
    ref: z.string().optional(),
  }),
]);
export type Part = z.infer<typeof partSchema>;

/** What kind of party an actor is. `tool` covers the environment as a whole. */
export const roleSchema = z.enum(['system', 'user', 'agent', 'tool']);
export type StepRole = z.infer<typeof roleSchema>;

/**
 * What a step took. A model call is counted on one step only, so a run's tokens and cost are the
 * sums. Seconds can overlap, as with parallel calls and sub-agents.
 */
export const usageSchema = z.object({
  /** ISO 8601, in UTC. */
  startedAt: z.iso.datetime().optional(),
  seconds: z.number().min(0).optional(),
  /** Includes the tokens that were read from a cache or written to one. */
  inputTokens: z.number().int().min(0).optional(),
  outputTokens: z.number().int().min(0).optional(),
  /** In US dollars. */
  cost: z.number().min(0).optional(),
});
export type Usage = z.infer<typeof usageSchema>;

/** Where a click landed, in pixels from the top left corner of the screen. */
export const pointerSchema = z.object({
  x: z.number().min(0),
  y: z.number().min(0),
  /**
   * The step whose image shows the screen that was clicked. It is an earlier step, because a
   * screenshot is taken after its action. Absent when no image shows that screen.
   */
  imageStep: stepNumberSchema.optional(),
});
export type Pointer = z.infer<typeof pointerSchema>;

export const stepSchema = z.object({
  /** Counts from 1. */
  number: stepNumberSchema,
  /** The source's own index or id for this record. */
  sourceRef: z.string(),
  actor: z.string(),
  role: roleSchema,
  error: z.boolean(),
  /** The earlier step that started the sub-agent this step belongs to. */
  parent: stepNumberSchema.optional(),
  parts: z.array(partSchema),
  usage: usageSchema.optional(),
  pointer: pointerSchema.optional(),
});
export type Step = z.infer<typeof stepSchema>;
