import { z } from 'zod';
import { stepNumberSchema } from '../trace/step';
import { field } from './field';

export const levelSchema = z.enum(['low', 'medium', 'high']);
export type Level = z.infer<typeof levelSchema>;

export const evidenceSchema = z.object({
  quote: field(z.string(), { holds: 'prose', wording: 'quotation' }),
  /** The step quoted, when it is not the finding's own. */
  step: field(stepNumberSchema.optional(), { holds: 'steps' }),
  /** Index into the step's parts. With the offsets, absent when the quote has no known place. */
  part: field(z.number().int().min(0).optional(), { holds: 'structure' }),
  /** Code points into the part's text; `end` is exclusive. */
  start: field(z.number().int().min(0).optional(), { holds: 'structure' }),
  end: field(z.number().int().min(0).optional(), { holds: 'structure' }),
});
export type Evidence = z.infer<typeof evidenceSchema>;

/** Any error seen in a run, decisive or not. People and methods share this shape. */
export const findingSchema = z.object({
  step: field(stepNumberSchema, { holds: 'steps' }),
  /** A class id in the label's taxonomy, or the source's own text where no class matches. */
  category: field(z.string().optional(), { holds: 'prose', wording: 'name' }),
  /** The category as the source spelled it. */
  sourceCategory: field(z.string().optional(), { holds: 'prose', wording: 'name', asked: 'never' }),
  impact: field(levelSchema.optional(), { holds: 'structure' }),
  description: field(z.string().optional(), { holds: 'prose' }),
  actor: field(z.string().optional(), { holds: 'prose', wording: 'name', asked: 'never' }),
  evidence: field(z.array(evidenceSchema).optional(), { holds: 'fields' }),
  severity: field(z.enum(['minor', 'critical']).optional(), {
    holds: 'structure',
    asked: 'lifecycle',
  }),
  /** Later steps that the error spread to. */
  spreadTo: field(z.array(stepNumberSchema).optional(), { holds: 'steps', asked: 'lifecycle' }),
  /** The step where it reached the outcome. */
  impactAt: field(stepNumberSchema.optional(), { holds: 'steps', asked: 'lifecycle' }),
  /** The step that repaired it. */
  recoveredAt: field(stepNumberSchema.optional(), { holds: 'steps', asked: 'lifecycle' }),
  /** Who found it, in a label that merges several reviews. */
  credit: field(z.string().optional(), { holds: 'structure', asked: 'never' }),
});
export type Finding = z.infer<typeof findingSchema>;
