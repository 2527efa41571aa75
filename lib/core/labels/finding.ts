import { z } from 'zod';
import { stepNumberSchema } from '../trace/step';

export const levelSchema = z.enum(['low', 'medium', 'high']);
export type Level = z.infer<typeof levelSchema>;

export const evidenceSchema = z.object({
  quote: z.string(),
  /** The step quoted, when it is not the finding's own. */
  step: stepNumberSchema.optional(),
  /** Index into the step's parts. With the offsets, absent when the quote has no known place. */
  part: z.number().int().min(0).optional(),
  /** Code points into the part's text; `end` is exclusive. */
  start: z.number().int().min(0).optional(),
  end: z.number().int().min(0).optional(),
});
export type Evidence = z.infer<typeof evidenceSchema>;

/** Any error seen in a run, decisive or not. People and methods share this shape. */
export const findingSchema = z.object({
  step: stepNumberSchema,
  /** A class id in the label's taxonomy, or the source's own text where no class matches. */
  category: z.string().optional(),
  /** The category as the source spelled it. */
  sourceCategory: z.string().optional(),
  impact: levelSchema.optional(),
  description: z.string().optional(),
  actor: z.string().optional(),
  evidence: z.array(evidenceSchema).optional(),
  severity: z.enum(['minor', 'critical']).optional(),
  /** Later steps that the error spread to. */
  spreadTo: z.array(stepNumberSchema).optional(),
  /** The step where it reached the outcome. */
  impactAt: stepNumberSchema.optional(),
  /** The step that repaired it. */
  recoveredAt: stepNumberSchema.optional(),
  /** Who found it, in a label that merges several reviews. */
  credit: z.string().optional(),
});
export type Finding = z.infer<typeof findingSchema>;
