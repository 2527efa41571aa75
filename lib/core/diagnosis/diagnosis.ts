import { z } from 'zod';
import { evidenceSchema, type Level } from '../labels/finding';
import { labelSchema } from '../labels/label';
import { stepNumberSchema } from '../trace/step';

const count = z.number().int().min(0);

export const costSchema = z.object({
  requests: count,
  promptTokens: count,
  replyTokens: count,
  seconds: z.number().min(0),
  /** Replies that came from the cache, and so are in none of the figures above. */
  cached: count.optional(),
});
export type Cost = z.infer<typeof costSchema>;

/** What a method was given, besides the task and the steps. */
const shownSchema = z.object({
  grading: z.boolean(),
  reference: z.boolean(),
  /** The ids of the runs whose rulings it was given as precedents. */
  precedents: z.array(z.string()).optional(),
  /** The steps that it opened, when it chose what to read. */
  steps: z.array(stepNumberSchema).optional(),
});

/**
 * A method's answer on a run: a label whose origin is `model` and whose `source` names the method.
 * `verdict` is null when the method gave no answer, and `reason` then says why. The optional parts
 * of the record are absent where they are not known, as for a label that came in a file.
 */
export const diagnosisSchema = labelSchema.extend({
  /** The method's own confidence, from 0 to 1. `confidence` is the nearest level. */
  certainty: z.number().min(0).max(1).optional(),
  /** Each has been found in its step. */
  quotes: z.array(evidenceSchema),
  /** What each method of a panel answered. */
  votes: z.array(z.object({ method: z.string(), step: stepNumberSchema.nullable() })).optional(),
  /** The method could not answer, as opposed to finding nothing. Diagnosing again retries it. */
  failed: z.boolean().optional(),
  model: z.string().optional(),
  promptVersion: z.string().optional(),
  guidelineVersion: z.number().int().optional(),
  /** For a guideline that is no project's, and so has no version: the start of its SHA-256. */
  guidelineDigest: z.string().optional(),
  shown: shownSchema.optional(),
  cost: costSchema.optional(),
});
export type Diagnosis = z.infer<typeof diagnosisSchema>;

export function confidenceLevel(certainty: number): Level {
  return certainty >= 0.8 ? 'high' : certainty >= 0.5 ? 'medium' : 'low';
}
