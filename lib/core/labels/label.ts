import { z } from 'zod';
import { answerFieldsSchema } from './answer';
import { field } from './field';

export const originSchema = z.enum(['person', 'imported', 'model', 'synthetic']);
export type Origin = z.infer<typeof originSchema>;

const unplacedSchema = z.object({
  location: field(z.string(), { holds: 'prose', wording: 'name' }),
  sourceCategory: field(z.string().optional(), { holds: 'prose', wording: 'name' }),
});

/** An answer with its origin, as files hold it. `verdict` is null when it has only findings. */
export const labelSchema = answerFieldsSchema.extend({
  origin: field(originSchema, { holds: 'structure' }),
  /** The data set, project or method that is credited. */
  source: field(z.string(), { holds: 'prose', wording: 'name' }),
  /** One of several people within the source. */
  annotator: field(z.string().optional(), { holds: 'structure' }),
  /** Absent means `review`. A `final` label is the settled answer of a release. */
  kind: field(z.enum(['review', 'ruling', 'final']).optional(), { holds: 'structure' }),
  /** Made with a model's suggestion in view; a final label that rests only on such reviews. */
  assisted: z.boolean().optional(),
  /** A final label that rests on an open label, which is not blind. */
  open: z.boolean().optional(),
  /** The source's findings at a span that is no step of the run. Only TRAIL's scores count them. */
  unplaced: field(z.array(unplacedSchema).optional(), { holds: 'fields' }),
  /** The source's own scores for the run, such as TRAIL's. */
  scores: z.record(z.string(), z.unknown()).optional(),
});
export type Label = z.infer<typeof labelSchema>;
