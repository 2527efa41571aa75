import { z } from 'zod';
import { keySchema } from '../run-table/keys';
import { agreesLeniently, ASPECTS, aspectSchema } from './aspects';
import { cohortSchema } from './cohorts';
import { dimensionSchema, groupPairs } from './dimensions';
import { leniencySchema } from './leniency';
import { cellOf } from './plots';
import type { Comparison, Glossary } from './records';
import { againstFinal, pairsByReviewer } from './reviewers';

/** Names the pairs behind one figure. It travels in a URL's query. */
export const selectionSchema = z.object({
  cohort: cohortSchema.default('blind'),
  aspect: aspectSchema.default('verdict'),
  /** The pairs that do not count towards the aspect, instead of those that do. */
  leftOut: z.enum(['true']).optional(),
  by: dimensionSchema.optional(),
  /** With `by=field`. */
  field: keySchema.optional(),
  group: z.string().optional(),
  /** One reviewer's pairs, with them as A. */
  reviewer: z.string().optional(),
  /** Their pairs with another step, or their answers against final labels or rulings. */
  against: z.enum(['differing', 'final', 'ruled']).optional(),
  /** One cell of the step plot or the class matrix. */
  a: z.string().optional(),
  b: z.string().optional(),
  cellSize: z.coerce.number().int().min(1).optional(),
  /** Steps this far apart are listed as agreeing. */
  within: z.coerce.number().int().min(0).optional(),
  /** Decisive steps that agree by this rule are listed as agreeing. */
  lenient: leniencySchema.optional(),
});
export type Selection = z.infer<typeof selectionSchema>;

function narrow(pairs: Comparison[], selection: Selection, glossary: Glossary): Comparison[] {
  const { by, group, reviewer, against } = selection;
  const grouped = by
    ? (groupPairs(pairs, by, glossary).find(({ key }) => key === group)?.pairs ?? [])
    : pairs;
  if (reviewer === undefined) return grouped;
  const own = pairsByReviewer(grouped).get(reviewer) ?? [];
  if (!against) return own;
  if (against === 'differing') return own.filter(({ a, b }) => a.steps[0] !== b.steps[0]);
  return againstFinal(own).filter(({ run }) => against === 'final' || run.final?.ruled);
}

export function selectPairs(
  pairs: Comparison[],
  selection: Selection,
  glossary: Glossary,
): (Comparison & { agrees: boolean })[] {
  const inCell = (value: unknown, wanted: string | undefined) =>
    wanted === undefined ||
    wanted === String(typeof value === 'number' ? cellOf(value, selection.cellSize ?? 1) : value);
  return narrow(pairs, selection, glossary).flatMap((pair) => {
    const values = ASPECTS[selection.aspect].pick(pair.a, pair.b, glossary.taxonomies);
    if (selection.leftOut) {
      return values ? [] : [{ ...pair, agrees: pair.a.verdict === pair.b.verdict }];
    }
    if (!values || !inCell(values[0], selection.a) || !inCell(values[1], selection.b)) return [];
    const { aspect, lenient, within = 0 } = selection;
    const forgiven = aspect === 'step' && lenient !== undefined && agreesLeniently(pair, lenient);
    return [{ ...pair, agrees: forgiven || agree(values[0], values[1], within) }];
  });
}

function agree<T extends string | number | number[]>(a: T, b: T, within: number): boolean {
  if (typeof a === 'number' && typeof b === 'number') return Math.abs(a - b) <= within;
  if (!Array.isArray(a) || !Array.isArray(b)) return a === b;
  return a.every((step) => b.includes(step)) && b.every((step) => a.includes(step));
}
