import { z } from 'zod';
import { costSchema } from '@/lib/core/diagnosis/diagnosis';
import { plural } from '@/lib/core/format';
import { findingSchema } from '@/lib/core/labels/finding';
import { TAXONOMY_PRESETS } from '@/lib/core/labels/taxonomy-presets';
import type { Run } from '@/lib/core/trace/run';
import { stepFinder, type StepMark } from '@/lib/formats/pipeline/place-label';
import { matchCategory } from '@/lib/formats/shared/categories';
import { asNumber, isObject, looseId, parseEmbedded } from '@/lib/formats/shared/values';
import type { Prediction, RunCost } from '../answers';
import type { Fields } from './rows';

/** What is needed of a run to find it by name, and to find or check a step. */
export type NamedRun = Pick<Run, 'id' | 'sourceId' | 'taskId'> & {
  steps: StepMark[] | { length: number };
};

/** The app names its own control in place of these words. */
export const FROM_ZERO_FLAG = 'add --step-base 0';

const BLANK = /^\s*(|null|none|n\/?a|nan|-|abstain)\s*$/i;

function optional<T extends z.ZodType>(schema: T) {
  return z.preprocess((value) => (isBlank(value) ? undefined : value), schema.optional());
}

/** "3.0" is how a spreadsheet saves step 3, but "1.000" could be step 1 or step 1000. */
const stepNumber = z.preprocess(
  (value) =>
    typeof value === 'string' && !/[.,]\d{3}$/.test(value) ? (asNumber(value) ?? value) : value,
  z.int({ error: ({ input }) => `${JSON.stringify(input)} is not a plain whole number` }),
);

const stepList = z.preprocess(
  (value) =>
    Array.isArray(value)
      ? value
      : String(value)
          .split(/[\s,;|[\]]+/)
          .filter(Boolean),
  z.array(stepNumber),
);

/** "0.8", "0,8" and "80%" are the same confidence. */
function asFraction(value: unknown): unknown {
  if (typeof value !== 'string') return value;
  const number = asNumber(value.replace(',', '.').replace('%', ''));
  return number === undefined ? value : number / (value.includes('%') ? 100 : 1);
}

/** "1,500" could be one and a half or fifteen hundred. */
const amount = z.preprocess(
  (value) =>
    typeof value === 'string' && !/^\s*[1-9]\d{0,2},\d{3}\s*$/.test(value)
      ? (asNumber(value.replace(',', '.')) ?? value)
      : value,
  z.number({ error: ({ input }) => `${JSON.stringify(input)} is not a plain number` }).min(0),
);

const count = stepNumber.pipe(z.number().min(0));

/** A span id may stand where the step's number would. No such number is this long. */
function withLocation(value: unknown): unknown {
  if (!isObject(value) || typeof value.step !== 'string') return value;
  if (!/^\s*(0x)?[\da-f-]{8,}\s*$/i.test(value.step)) return value;
  return { ...value, step: undefined, location: value.step };
}

/** TRAIL writes an impact in capitals, and evidence as one text. */
function fromTrail(value: unknown): unknown {
  if (!isObject(value) || !('location' in value)) return value;
  const { location, category, description, impact, evidence } = value;
  return {
    ...value,
    location: location ?? '',
    category: category ?? undefined,
    description: description ?? undefined,
    impact: findingSchema.shape.impact.safeParse(String(impact).trim().toLowerCase()).data,
    evidence: typeof evidence === 'string' ? [{ quote: evidence }] : (evidence ?? undefined),
  };
}

const givenFinding = z.preprocess(
  (value) => fromTrail(withLocation(value)),
  findingSchema
    .extend({ step: optional(stepNumber), location: z.coerce.string().optional() })
    .refine((f) => (f.step ?? f.location) !== undefined, 'a finding needs a step or a location'),
);

const rowSchema = z.object({
  step: optional(stepNumber),
  location: optional(looseId),
  at: optional(count),
  steps: optional(stepList),
  ranking: optional(stepList),
  confidence: optional(
    z.preprocess(asFraction, z.number('not a number from 0 to 1').min(0).max(1)),
  ),
  actor: optional(z.string()),
  failureClass: optional(z.string()),
  taxonomy: optional(z.string()),
  feedback: optional(z.string()),
  findings: optional(z.preprocess(parseEmbedded, z.array(givenFinding))),
  tokens: optional(count),
  seconds: optional(amount),
});
type Parsed = z.infer<typeof rowSchema>;

/** A class may be given by its name. The taxonomy, unless stated, is the preset that fits best. */
function classes({ taxonomy, failureClass, findings = [] }: Parsed) {
  const names = [failureClass, ...findings.map((f) => f.category)].filter((n) => n !== undefined);
  const [preset] = TAXONOMY_PRESETS.filter(({ id }) => !taxonomy || id === taxonomy)
    .map((each) => ({ each, matches: names.filter((name) => matchCategory(name, each)).length }))
    .sort((a, b) => b.matches - a.matches)
    .map(({ each }) => each);
  const idOf = (name?: string) =>
    (name && preset && matchCategory(name.normalize('NFKC'), preset)) || name;
  return { taxonomy: preset?.id ?? taxonomy, idOf };
}

/** From the row's own columns, or else from the `cost` that `diagnose` prints. */
function costOf({ tokens, seconds }: Parsed, fields: Fields): RunCost | undefined {
  if (tokens !== undefined || seconds !== undefined) {
    return { tokens, seconds, cached: fields.cached === true || undefined };
  }
  const { data: cost } = costSchema.safeParse(fields.cost);
  if (!cost) return undefined;
  // It counts only the requests that were sent, so a reply from the cache would look free.
  if (cost.cached || (fields.model && !cost.requests)) return { cached: true };
  return { tokens: cost.promptTokens + cost.replyTokens, seconds: cost.seconds };
}

/** One row's answer, with steps counted from 1. `at` is how many steps had been seen, if it says. */
export function parseRow(
  fields: Fields,
  run: NamedRun,
  base: number,
): { at?: number; prediction: Prediction } {
  const row = rowSchema.parse(withLocation(fields));
  const { at } = row;
  const name = String(fields.run);
  if (at !== undefined && at > run.steps.length) {
    const length = plural(run.steps.length, 'step');
    throw new Error(`"at" is ${at}, which is past the end: run ${name} has ${length}.`);
  }
  const seen = (step: number, given: string) => {
    if (at === undefined || step <= at) return step;
    throw new Error(`${given} had not been seen: "at" says that only ${plural(at, 'step')} had.`);
  };
  const numbered = (step: number) => {
    const last = run.steps.length - 1 + base;
    if (step >= base && step <= last) return seen(step + 1 - base, `Step ${step}`);
    const hint = step === 0 ? ` If the file counts from 0, ${FROM_ZERO_FLAG}.` : '';
    throw new Error(
      `Step ${step} is out of range: run ${name} has steps ${base} to ${last}.${hint}`,
    );
  };
  const findStep = stepFinder(Array.isArray(run.steps) ? run.steps : []);
  const placed = ({ step, location }: Pick<Parsed, 'step' | 'location'>) => {
    if (step !== undefined) return numbered(step);
    const found = location ? findStep({ sourceRef: location.trim() }) : undefined;
    return found && seen(found, `Span ${location}`);
  };

  const [listed] = [...(row.ranking ?? []), ...(row.steps ?? [])];
  const step = placed(row.location ? row : { step: row.step ?? listed }) ?? null;
  if (row.location && step === null) {
    throw new Error(`No step of run ${name} has the span id "${row.location}".`);
  }
  const { taxonomy, idOf } = classes(row);
  const findings = row.findings?.map((finding) => ({
    ...finding,
    step: placed(finding),
    category: idOf(finding.category),
    sourceCategory: finding.sourceCategory ?? finding.category,
  }));
  const unplaced = findings?.flatMap(({ step, location = '', category, sourceCategory }, index) =>
    step ? [] : { location, category, sourceCategory, index },
  );
  const prediction: Prediction = {
    step,
    confidence: row.confidence ?? Number(step !== null),
    steps: row.steps?.length ? row.steps.map(numbered) : undefined,
    ranking: step && row.ranking ? [...new Set([step, ...row.ranking.map(numbered)])] : undefined,
    actor: row.actor,
    failureClass: idOf(row.failureClass),
    taxonomy,
    feedback: row.feedback,
    findings: findings?.flatMap(({ step, ...finding }) => (step ? { step, ...finding } : [])),
    unplaced: unplaced?.length ? unplaced : undefined,
    cost: costOf(row, fields),
  };
  if (fields.failed === true) prediction.failure = { kind: 'unusable', message: row.feedback };
  return { at, prediction };
}

export function isBlank(cell: unknown): boolean {
  return cell === undefined || cell === null || (typeof cell === 'string' && BLANK.test(cell));
}
