import { z } from 'zod';
import { Refusal } from '@/lib/core/errors';
import { isStepless, tidyAlternatives, verdictSchema } from '@/lib/core/labels/answer';
import { levelSchema, type Evidence } from '@/lib/core/labels/finding';
import type { Taxonomy } from '@/lib/core/labels/taxonomy';
import { DEFAULT_TAXONOMY } from '@/lib/core/labels/taxonomy-presets';
import type { Step } from '@/lib/core/trace/step';
import { storableText, TERMINAL_CODE } from '@/lib/core/trace/text';
import { placesOf, verifyQuote } from '../diagnosis/quote';
import type { Attribution, BlindRun } from '../method';
import { parseInput, stepAt, stepInput } from './tool';

/** The reason and the quotes come first, so that a model writes them before it commits. */
export const submissionSchema = z.object({
  reason: z
    .string()
    .trim()
    .min(1)
    .max(4000)
    .describe('A few sentences: what is wrong with the outcome, and how the step led to it.'),
  quotes: z
    .array(z.object({ step: stepInput, quote: z.string().max(2000) }))
    .max(10)
    .optional()
    .describe('One to three short passages that show it, copied exactly from their steps.'),
  verdict: verdictSchema,
  steps: z
    .array(stepInput)
    .max(20)
    .describe('One step for decisive, two or more for compound, and otherwise none.'),
  alternatives: z
    .array(stepInput)
    .max(10)
    .optional()
    .describe('Other steps that are as defensible as the decisive one.'),
  class: z.string().optional().describe('The id of a class in the taxonomy.'),
  confidence: z
    .union([z.number().min(0).max(1), levelSchema])
    .optional()
    .describe('The chance, from 0 to 1, that a careful reviewer would give this very answer.'),
  shouldHave: z.string().max(2000).optional().describe('What should have happened at the step.'),
});
type Submission = z.infer<typeof submissionSchema>;

export const SUBMIT_LABEL = {
  name: 'submit_label',
  description:
    'Gives your answer on the run. Quotes are checked against the trace, and dropped if not found.',
  input: submissionSchema,
};

const CERTAINTY = { low: 0.3, medium: 0.6, high: 0.85 };

/** What showing a text as JSON adds or removes: escapes, spacing and the ".0" of a whole number. */
const JSON_LAYOUT = /\\+u([\da-fA-F]{4})|\\+[nrt]?|\s+|(?<=\d)\.0\b/;
const LAYOUT = new RegExp(`${JSON_LAYOUT.source}|${TERMINAL_CODE.source}`, 'g');
const decoded = (hex?: string) => (hex ? String.fromCharCode(parseInt(hex, 16)).trim() : '');
const withoutLayout = (text: string) => text.replace(LAYOUT, (_, hex?: string) => decoded(hex));

/** Where an index into the text without its layout lies in `text`: before any layout there, or after. */
function indexWithLayout(text: string, bareIndex: number, side: 'before' | 'after'): number {
  let index = bareIndex;
  for (const { 0: layout, 1: hex, index: at } of text.matchAll(LAYOUT)) {
    if (at > index || (at === index && (side === 'before' || decoded(hex)))) break;
    index += layout.length - decoded(hex).length;
  }
  return index;
}

/** A model copies what it was shown, so layout may differ. What is kept is the trace's own text. */
function quoteIn(step: Step, claimed: string): Evidence | undefined {
  const exact = verifyQuote(step, claimed);
  const wanted = withoutLayout(claimed);
  if (exact || !wanted) return exact;
  for (const { text } of placesOf(step)) {
    const at = withoutLayout(text).indexOf(wanted);
    if (at < 0) continue;
    const from = indexWithLayout(text, at, 'after');
    const to = indexWithLayout(text, at + wanted.length, 'before');
    return verifyQuote(step, text.slice(from, to));
  }
  return undefined;
}

function markedSteps(run: BlindRun, { verdict, steps }: Submission): number[] {
  const marked = [...new Set(steps)].sort((a, b) => a - b);
  for (const step of marked) stepAt(run, step);
  const [fits, rule] = isStepless(verdict)
    ? [marked.length === 0, 'takes no steps']
    : verdict === 'decisive'
      ? [marked.length === 1, 'takes exactly one step; a rival goes in "alternatives"']
      : [marked.length > 1, 'takes two or more steps'];
  if (!fits) throw new Refusal('invalid', `The verdict "${verdict}" ${rule}.`);
  return marked;
}

/**
 * A model's label as a method's answer. Steps that do not fit the run or the verdict are refused. A
 * quote that is not in its step and an unknown class are left out, each with a sentence in `dropped`.
 */
export function checkSubmission(
  run: BlindRun,
  input: unknown,
  taxonomy: Taxonomy = DEFAULT_TAXONOMY,
): Attribution & { dropped: string[] } {
  const given = parseInput(submissionSchema, input);
  const steps = markedSteps(run, given);
  for (const step of given.alternatives ?? []) stepAt(run, step);

  const dropped: string[] = [];
  const quotes = (given.quotes ?? []).flatMap(({ step, quote }, at) => {
    const source = run.steps[step - 1];
    const found = source && quoteIn(source, quote);
    if (!found)
      dropped.push(`Quote ${at + 1} was dropped: step ${step} does not hold those words.`);
    return found ?? [];
  });
  const named = given.class?.trim().toLowerCase();
  const failureClass = taxonomy.classes.find(({ id, name }) =>
    [id.toLowerCase(), name.toLowerCase()].includes(named ?? ''),
  )?.id;
  if (named && !failureClass) {
    const ids = taxonomy.classes.map(({ id }) => id).join(', ');
    dropped.push(`The class was dropped: it is not one of ${ids}.`);
  }

  const { verdict, confidence = 0.5, shouldHave } = given;
  return {
    step: steps[0] ?? null,
    ...(steps.length > 1 && { steps }),
    ...((verdict === 'no_failure' || verdict === 'undeterminable') && { verdict }),
    ...(verdict === 'decisive' && { alternatives: tidyAlternatives(given.alternatives, steps) }),
    confidence: typeof confidence === 'number' ? confidence : CERTAINTY[confidence],
    ...(given.confidence === undefined && { confidenceAssumed: true }),
    failureClass,
    taxonomy: taxonomy.id,
    reason: storableText(given.reason),
    feedback: shouldHave ? storableText(shouldHave) : undefined,
    quotes,
    dropped,
  };
}
