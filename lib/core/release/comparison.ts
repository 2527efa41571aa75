import { z } from 'zod';
import { plural } from '../format';
import { verdictSchema } from '../labels/answer';
import { splitSchema } from './splits';

const sideSchema = z.object({
  split: splitSchema,
  verdict: verdictSchema.nullable(),
  steps: z.array(z.number()),
  failureClass: z.string().optional(),
  className: z.string().optional(),
});
export type ComparedSide = z.infer<typeof sideSchema>;

const fieldChangeSchema = z.object({
  /** Its key in labels.jsonl, or `split`. */
  field: z.string(),
  name: z.string(),
  /** In words. For a list, the items that only this side has. */
  before: z.array(z.string()),
  after: z.array(z.string()),
});
export type FieldChange = z.infer<typeof fieldChangeSchema>;

const runChangeSchema = z.object({
  run: z.string(),
  sourceId: z.string(),
  /** Given when the releases are compared within their project. */
  runName: z.string().optional(),
  /** `details` is any other part of the final label; `trace` is the run's own text or metadata. */
  changes: z.array(
    z.enum(['added', 'removed', 'verdict', 'steps', 'class', 'details', 'split', 'trace']),
  ),
  before: sideSchema.nullable(),
  after: sideSchema.nullable(),
  /** Empty for a run that was added or removed, or of which only the trace changed. */
  fields: z.array(fieldChangeSchema),
});
export type RunChange = z.infer<typeof runChangeSchema>;

export const comparisonSchema = z.object({
  from: z.string(),
  to: z.string(),
  sameData: z.boolean(),
  added: z.number(),
  removed: z.number(),
  changed: z.number(),
  unchanged: z.number(),
  runs: z.array(runChangeSchema),
  /** Paths that were added, removed or changed. */
  files: z.array(z.string()),
});
export type Comparison = z.infer<typeof comparisonSchema>;

/** "decisive at 17, Planning (train)". */
export function describeSide(side: ComparedSide | null): string {
  if (!side) return 'absent';
  const verdict = side.verdict?.replace('_', ' ') ?? 'no label';
  const steps = side.steps.length ? ` at ${side.steps.join(', ')}` : '';
  return `${verdict}${steps}${side.className ? `, ${side.className}` : ''} (${side.split})`;
}

export function describeTotals(comparison: Comparison): string {
  const { sameData, added, removed, changed, unchanged } = comparison;
  if (sameData) return 'The data files are the same, byte for byte.';
  return `${plural(added, 'run')} added, ${removed} removed, ${changed} changed, ${unchanged} unchanged.`;
}
