import { z } from 'zod';
import { stepNumberSchema } from './step';

/** One thing that a grader checked. It reveals the reference and the outcome. */
export const gradingItemSchema = z.object({
  /** The same check has the same name in every run, such as "Missing call: cancel_order". */
  name: z.string(),
  /** Null where the source does not say. */
  passed: z.boolean().nullable(),
  /** Any JSON value. A tool call is `{name, arguments}`, here and in `actual`. */
  expected: z.unknown().optional(),
  actual: z.unknown().optional(),
  /** The steps that the item is about, if any. */
  steps: z.array(stepNumberSchema),
  explanation: z.string().optional(),
});
export type GradingItem = z.infer<typeof gradingItemSchema>;

export const gradingSchema = z.array(gradingItemSchema);
export type Grading = z.infer<typeof gradingSchema>;
