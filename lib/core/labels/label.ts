import { z } from 'zod';
import { answerFieldsSchema } from './answer';

export const originSchema = z.enum(['person', 'imported', 'model', 'synthetic']);
export type Origin = z.infer<typeof originSchema>;

/** An answer with its origin, as files hold it. `verdict` is null when it has only findings. */
export const labelSchema = answerFieldsSchema.extend({
  origin: originSchema,
  /** The data set, project or method that is credited. */
  source: z.string(),
  /** One of several people within the source. */
  annotator: z.string().optional(),
  /** Absent means `review`. A `final` label is the settled answer of a release. */
  kind: z.enum(['review', 'ruling', 'final']).optional(),
  /** Made with a model's suggestion in view; a final label that rests only on such reviews. */
  assisted: z.boolean().optional(),
  /** The source's own scores for the run, such as TRAIL's. */
  scores: z.record(z.string(), z.unknown()).optional(),
});
export type Label = z.infer<typeof labelSchema>;
