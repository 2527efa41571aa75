import { z } from 'zod';
import { labelSchema } from '../labels/label';
import { gradingSchema } from './grading';
import { stepSchema } from './step';

export const outcomeSchema = z.enum(['failed', 'succeeded', 'unknown']);
export type Outcome = z.infer<typeof outcomeSchema>;

export const toolSchema = z.object({
  name: z.string(),
  description: z.string().optional(),
  /** JSON Schema of the arguments. */
  parameters: z.record(z.string(), z.unknown()).optional(),
});
export type Tool = z.infer<typeof toolSchema>;

/** Where a run came from, and on what terms. */
export const sourceSchema = z.object({
  /** The data set or harness, such as "Who&When". */
  name: z.string(),
  /** The id of the format that was read. */
  format: z.string().optional(),
  credit: z.string().optional(),
  licence: z.string().optional(),
  mayReshare: z.boolean().optional(),
  mayTrain: z.boolean().optional(),
});
export type Source = z.infer<typeof sourceSchema>;

export const runSchema = z.object({
  /** 32 hex digits derived from the steps. */
  id: z.string(),
  /** The source's own name for the run. */
  sourceId: z.string(),
  task: z.string(),
  /** Qualified by benchmark and domain wherever the source's id is not unique by itself. */
  taskId: z.string().optional(),
  trial: z.string().optional(),
  benchmark: z.string().optional(),
  taskCategory: z.string().optional(),
  model: z.string().optional(),
  agent: z.string().optional(),
  /** Environment and tool versions, by name. */
  versions: z.record(z.string(), z.string()).optional(),
  tools: z.array(toolSchema).optional(),
  outcome: outcomeSchema,
  score: z.number().optional(),
  finalAnswer: z.string().optional(),
  /** The gold answer or patch. Never part of the steps. */
  reference: z.string().optional(),
  /** Why the run got its outcome. Shown only where the outcome and the reference both are. */
  grading: gradingSchema.optional(),
  source: sourceSchema,
  /** Other facts from the source, such as checkpoints. Holds no label, reference or secret. */
  metadata: z.record(z.string(), z.unknown()).optional(),
  steps: z.array(stepSchema),
  labels: z.array(labelSchema),
});
export type Run = z.infer<typeof runSchema>;
