import { z } from 'zod';
import { gradingItemSchema, type Grading, type GradingItem } from '../trace/grading';
import { stripTerminalCodes } from '../trace/text';
import { clip } from './code-points';
import { compareValues, fieldTexts, type Field } from './compare-values';
import { evaluatorSentence, patchSummary, pointsSentence } from './grading-words';

const shownFieldSchema = z.object({
  path: z.string(),
  /** Null where that side has no such field. */
  expected: z.string().nullable(),
  actual: z.string().nullable(),
  differs: z.boolean(),
});
export type ShownField = z.infer<typeof shownFieldSchema>;

const shownItemSchema = gradingItemSchema.omit({ expected: true, actual: true }).extend({
  /** Those that differ come first. */
  fields: z.array(shownFieldSchema),
  /** How many fields are left out of `fields`. */
  omitted: z.object({ differing: z.number(), equal: z.number() }),
});
export type ShownItem = z.infer<typeof shownItemSchema>;

/** A run's grading as the reader shows it, failed items first. */
export const gradingViewSchema = z.object({
  counts: z.object({ failed: z.number(), unknown: z.number(), passed: z.number() }),
  items: z.array(shownItemSchema),
});
export type GradingView = z.infer<typeof gradingViewSchema>;

interface Limits {
  items: number;
  fields: number;
  steps: number;
  characters: number;
  /** Give what is the same on both sides too. */
  withEqual: boolean;
}

/** What goes with a run's first screen, whose size must not depend on the grading's. */
const BRIEF: Limits = { items: 8, fields: 6, steps: 4, characters: 240, withEqual: false };
/** What a page can lay out at once. */
const FULL: Limits = { items: 500, fields: 200, steps: 50, characters: 30_000, withEqual: true };
const LEAD_IN = 20;

/** Two long texts that begin alike are cut to where they part. */
function fromDifference(texts: (string | null)[]): (string | null)[] {
  const [expected, actual] = texts;
  if (!expected || !actual) return texts;
  let same = 0;
  while (same < expected.length && expected[same] === actual[same]) same++;
  if (same <= 2 * LEAD_IN) return texts;
  return [expected, actual].map((text) => `…${text.slice(same - LEAD_IN).toWellFormed()}`);
}

function showField(field: Field, { characters, withEqual }: Limits): ShownField {
  const whole = fieldTexts(field).map((text) => text && stripTerminalCodes(text));
  const patches = whole.map((text) => (text && !withEqual ? patchSummary(text) : undefined));
  const cut = field.differs && !withEqual ? fromDifference(whole) : whole;
  const texts = patches.some(Boolean) ? whole.map((text, side) => patches[side] ?? text) : cut;
  const [expected = null, actual = null] = texts.map((text) => text && clip(text, characters));
  return { path: clip(field.path, characters), expected, actual, differs: field.differs };
}

function showItem(item: GradingItem, limits: Limits): ShownItem {
  const points = pointsSentence(item);
  const sentence = points ?? evaluatorSentence(item);
  // An evaluator's settings hold more than its sentence, so the full view keeps them.
  const isSaid = points ?? (sentence && !limits.withEqual);
  const fields = isSaid ? [] : compareValues(item.expected, item.actual);
  const explanation = [sentence, item.explanation].flatMap((text) =>
    text ? clip(stripTerminalCodes(text), limits.characters) : [],
  );
  const differing = fields.filter(({ differs }) => differs);
  const equal = fields.filter(({ differs }) => !differs);
  const shown = [...differing, ...(limits.withEqual || !differing.length ? equal : [])].slice(
    0,
    limits.fields,
  );
  const shownDiffering = Math.min(differing.length, limits.fields);
  return {
    name: clip(item.name, limits.characters),
    passed: item.passed,
    steps: item.steps.slice(0, limits.steps),
    explanation: explanation.join(' ') || undefined,
    fields: shown.map((field) => showField(field, limits)),
    omitted: {
      differing: differing.length - shownDiffering,
      equal: equal.length - (shown.length - shownDiffering),
    },
  };
}

function byResult(grading: Grading): Record<keyof GradingView['counts'], Grading> {
  const having = (result: boolean | null) => grading.filter(({ passed }) => passed === result);
  return { failed: having(false), unknown: having(null), passed: having(true) };
}

function view(grading: Grading, brief: boolean): GradingView {
  const { failed, unknown, passed } = byResult(grading);
  const limits = brief ? BRIEF : FULL;
  const items = [...failed, ...unknown, ...(brief ? [] : passed)].slice(0, limits.items);
  return {
    counts: { failed: failed.length, unknown: unknown.length, passed: passed.length },
    items: items.map((item) => showItem(item, limits)),
  };
}

/** The first few items that did not pass, each with the fields that differ. */
export const briefGrading = (grading: Grading): GradingView => view(grading, true);

/** With the passed items, the equal fields and long values too. */
export const fullGrading = (grading: Grading): GradingView => view(grading, false);
