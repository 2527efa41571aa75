import { z } from 'zod';
import { levelSchema, type Level } from '../labels/finding';
import { AGENTRX_TAXONOMY } from '../labels/taxonomy-presets';
import { BUILT_IN_IDS, type BuiltInId } from './built-in';
import { schemaProblem } from './json-schema';
import { patternProblem } from './pattern';

export type Scalar = string | number | boolean;

/** Each value stands for a list of scalars. An empty list means that it is not known. */
export type Value =
  | Scalar
  | Scalar[]
  | { arg: string }
  | { result: string }
  | { latest: string; from: string[] }
  | { record: string; is: Value; field: string }
  | { text: 'this' | 'last-user' | 'last-agent' }
  | { step: 'calls' }
  | { length: Value }
  | { sum: Value }
  | { minus: Pair };

export type Pair = [Value, Value];

/** Earlier calls to these tools that agree with the present call on the `same` arguments. */
export type CallFilter = { tool?: string[]; same?: string[] };

export type Check =
  | { all: Check[] }
  | { any: Check[] }
  | { not: Check }
  | { calledBefore: CallFilter }
  | { count: CallFilter & { atMost: number } }
  | { equals: Pair }
  | { differs: Pair }
  | { oneOf: Pair }
  | { atLeast: Pair }
  | { atMost: Pair }
  | { known: Value }
  | { appears: Value; in: 'results' | 'user' | 'anywhere' }
  | { matches: Value; pattern: string }
  | { schema: Record<string, unknown> };

export type Trigger = { call: string[] } | { result: string[] } | { message: 'agent' | 'user' };

export type Constraint = {
  id: string;
  description: string;
  /** One of AgentRx's classes. */
  class: string;
  impact: Level;
  when: Trigger;
  if?: Check;
  require?: Check;
  /** A check in natural language, which only a model can make. */
  judge?: string;
};

export type ConstraintSet = { version: 1; disable: BuiltInId[]; constraints: Constraint[] };

export const NO_CONSTRAINTS: ConstraintSet = { version: 1, disable: [], constraints: [] };
const MOST_CONSTRAINTS = 200;

function isMap(input: unknown): input is Record<string, unknown> {
  return typeof input === 'object' && input !== null && !Array.isArray(input);
}

/** A union chosen by key, so that an error speaks of the form that the author meant. */
function byKey<T>(
  noun: string,
  forms: Record<string, z.ZodType<T>>,
  plain?: z.ZodType<T>,
): z.ZodType<T> {
  const names = Object.keys(forms);
  return z.unknown().transform((input, context) => {
    const keys = isMap(input) ? Object.keys(input) : [];
    const form = isMap(input) ? forms[keys.find((key) => names.includes(key)) ?? ''] : plain;
    const parsed = form?.safeParse(input);
    if (parsed?.success) return parsed.data;
    if (parsed) {
      for (const issue of parsed.error.issues) context.addIssue({ ...issue });
    } else {
      const found = keys.length ? `"${keys[0]}" is not a ${noun}` : `A ${noun} is needed`;
      context.addIssue({ code: 'custom', message: `${found}. Use one of: ${names.join(', ')}` });
    }
    return z.NEVER;
  });
}

function refuses<T>(problem: (input: T) => string | undefined) {
  return (input: T, context: z.RefinementCtx) => {
    const message = problem(input);
    if (message) context.addIssue({ code: 'custom', message });
  };
}

const form = z.strictObject;
const name = z.string().trim().min(1).max(200);
const asList = (given: unknown) => (typeof given === 'string' ? [given] : given);
const names = z.preprocess(asList, z.array(name).min(1));
const path = name.regex(
  /^(?:\.|[^.[\]]+(?:\.[^.[\]]+)*)$/,
  'A path is keys joined by dots, such as items.0.price or items.*.price',
);
const scalar = z.union([z.string(), z.number(), z.boolean()]);
const literal = z.union(
  [scalar, z.array(scalar).min(1)],
  'A value is needed. Put text that starts with # in quotes',
);

const value: z.ZodType<Value> = z.lazy(() => valueForms);
const pair = z.tuple([value, value], 'A list of two values is needed');
const valueForms = byKey<Value>(
  'value',
  {
    arg: form({ arg: path }),
    result: form({ result: path }),
    latest: form({ latest: path, from: names }),
    record: form({ record: name, is: value, field: path }),
    text: form({ text: z.enum(['this', 'last-user', 'last-agent']) }),
    step: form({ step: z.literal('calls') }),
    length: form({ length: value }),
    sum: form({ sum: value }),
    minus: form({ minus: pair }),
  },
  literal,
);

const calls = { tool: names.optional(), same: z.preprocess(asList, z.array(path)).optional() };
const check: z.ZodType<Check> = z.lazy(() => checkForms);
const checkForms = byKey<Check>('check', {
  all: form({ all: z.array(check).min(1) }),
  any: form({ any: z.array(check).min(1) }),
  not: form({ not: check }),
  calledBefore: form({
    calledBefore: z.preprocess((tool) => (isMap(tool) ? tool : { tool }), form(calls)),
  }),
  count: form({ count: form({ ...calls, atMost: z.number().int().min(0) }) }),
  equals: form({ equals: pair }),
  differs: form({ differs: pair }),
  oneOf: form({ oneOf: pair }),
  atLeast: form({ atLeast: pair }),
  atMost: form({ atMost: pair }),
  known: form({ known: value }),
  appears: form({
    appears: value,
    in: z.enum(['results', 'user', 'anywhere']).default('anywhere'),
  }),
  matches: form({ matches: value, pattern: z.string().superRefine(refuses(patternProblem)) }),
  schema: form({ schema: z.record(z.string(), z.unknown()).superRefine(refuses(schemaProblem)) }),
});

export const CLASS_IDS = AGENTRX_TAXONOMY.classes.map(({ id }) => id);

export const constraintSchema: z.ZodType<Constraint> = form({
  id: name.regex(/^[\p{L}\p{N}_.-]+$/u, 'An id holds only letters, digits, "-", "_" and "."'),
  description: z.string().trim().min(1).max(500),
  class: z.enum(CLASS_IDS).default('instruction-or-plan-adherence-failure'),
  impact: levelSchema.default('medium'),
  when: byKey<Trigger>('trigger', {
    call: form({ call: names }),
    result: form({ result: names }),
    message: form({ message: z.enum(['agent', 'user']) }),
  }),
  if: check.optional(),
  require: check.optional(),
  judge: z.string().trim().min(1).max(2000).optional(),
})
  .refine(
    (constraint) => (constraint.require === undefined) !== (constraint.judge === undefined),
    'A constraint has either "require" or "judge"',
  )
  .superRefine((constraint, context) => {
    const { when } = constraint;
    const absent = 'result' in when ? [] : 'call' in when ? ['result'] : ['result', 'arg'];
    for (const key of ['if', 'require'] as const) {
      const nodes = [...nodesOf(constraint[key])];
      const used = absent.find((kind) => nodes.some((node) => kind in node));
      const message = `"${used}" has no value under this trigger, so the check would decide nothing`;
      if (used) context.addIssue({ code: 'custom', path: [key], message });
    }
  });

export const constraintSetSchema: z.ZodType<ConstraintSet> = form({
  version: z.preprocess(
    (given) => Number(given ?? 1),
    z.literal(1, 'This version of Faultline reads "version: 1"'),
  ),
  disable: z.array(z.enum(BUILT_IN_IDS)).default([]),
  constraints: z.preprocess((list) => list ?? [], z.array(constraintSchema).max(MOST_CONSTRAINTS)),
}).superRefine(({ constraints }, context) => {
  const taken = new Set<string>(BUILT_IN_IDS);
  constraints.forEach(({ id }, index) => {
    const message = `The id "${id}" is already taken`;
    if (taken.has(id))
      context.addIssue({ code: 'custom', path: ['constraints', index, 'id'], message });
    taken.add(id);
  });
});

/** Every check and value within a check. An embedded JSON Schema is no part of the language. */
export function* nodesOf(node: unknown): Generator<object> {
  if (typeof node !== 'object' || node === null) return;
  yield node;
  for (const [key, inner] of Object.entries(node)) if (key !== 'schema') yield* nodesOf(inner);
}
