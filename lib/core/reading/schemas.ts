// The results of the reader's aids: outline, search, patterns and comparison. They are apart from
// the aids' code so that the browser can run that without loading zod.
import { z } from 'zod';
import { roleSchema, stepNumberSchema, stepSchema } from '../trace/step';

export const outlineRowSchema = stepSchema.omit({ sourceRef: true, parts: true }).extend({
  summary: z.string(),
  tools: z.array(z.string()),
  /** The length of the step's body. */
  size: z.number().int(),
  /** The turn that holds the step, counted from 1. */
  turn: z.number().int(),
  /** The agent only thinks or keeps its books here. */
  bookkeeping: z.boolean().optional(),
  /** The step shows an error, which can differ from what the source marks with `error`. */
  showsError: z.boolean().optional(),
});
export type OutlineRow = z.infer<typeof outlineRowSchema>;

const hitSchema = z.object({
  step: stepNumberSchema,
  part: z.number().int(),
  /** Code points into the part's text. Both are 0 for a hit in a tool's name. */
  start: z.number().int(),
  end: z.number().int(),
  before: z.string(),
  match: z.string(),
  after: z.string(),
  /** Who wrote the text: a result comes from a tool, whoever's step holds it. */
  producer: roleSchema,
});
export type Hit = z.infer<typeof hitSchema>;

export const originSchema = z.object({
  step: stepNumberSchema,
  actor: z.string(),
  /** `prompt` is text that a model was sent; `page` is what an agent's own browser showed it. */
  source: z.enum([...roleSchema.options, 'prompt', 'page']),
  /** Why the steps cannot tell whether the agent saw the value or made it up. */
  doubt: z
    .enum(['task', 'tools', 'history', 'output', 'unrecorded', 'image', 'opening'])
    .nullable(),
  /** With the doubt `image`, the nearest step that has one. */
  image: stepNumberSchema.optional(),
  inTask: z.boolean(),
});
export type Origin = z.infer<typeof originSchema>;

export const findResultSchema = z.object({
  hits: z.array(hitSchema),
  /** Counts the hits past the limit too. */
  total: z.number().int(),
  steps: z.array(stepNumberSchema),
  /** Where a value that was found first came from. */
  origin: originSchema.optional(),
});
export type FindResult = z.infer<typeof findResultSchema>;

/** `text` is any occurrence; `value` is a whole id, number or path, so 42 is not found in 1420. */
export const findModeSchema = z.enum(['text', 'value']);
export type FindMode = z.infer<typeof findModeSchema>;

const loopSchema = z.object({
  actor: z.string(),
  summary: z.string(),
  steps: z.array(stepNumberSchema),
  /** False when some repetitions differ a little. */
  identical: z.boolean(),
});
export type Loop = z.infer<typeof loopSchema>;

const place = { step: stepNumberSchema, part: z.number().int() };

const pageChangeSchema = z.object({
  ...place,
  summary: z.string(),
  /** The code point at which the new content starts. Absent when nothing is new. */
  start: z.number().int().optional(),
});
export type PageChange = z.infer<typeof pageChangeSchema>;

export const patternsSchema = z.object({
  loops: z.array(loopSchema),
  /** Long texts that an earlier step (`of`) already holds, word for word. */
  repeats: z.array(z.object({ ...place, of: stepNumberSchema })),
  /** Results whose call is not simply the only call of the step before. */
  results: z.array(z.object({ ...place, call: stepNumberSchema, summary: z.string() })),
  images: z.array(z.object({ ...place, digest: z.string() })),
  /** What each page that a tool returned holds, and the page before it did not. */
  pages: z.array(pageChangeSchema),
});
export type Patterns = z.infer<typeof patternsSchema>;

const sideSchema = z.object({ number: stepNumberSchema, actor: z.string(), summary: z.string() });

export const comparisonSchema = z.object({
  rows: z.array(
    z.object({ run: sideSchema.optional(), other: sideSchema.optional(), same: z.boolean() }),
  ),
  /** The row of the first action that differs, or null when the runs act alike throughout. */
  partsAt: z.number().int().nullable(),
});
export type Comparison = z.infer<typeof comparisonSchema>;
export type ComparisonRow = Comparison['rows'][number];

export const closingWordsSchema = z.object({ step: stepNumberSchema, text: z.string() });
export type ClosingWords = z.infer<typeof closingWordsSchema>;
