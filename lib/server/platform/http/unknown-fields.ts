import { diffChars } from 'diff';
import { z } from 'zod';
import type { Contract } from '@/lib/core/api/contract';
import type { JsonSchema } from '@/lib/core/openapi';

const MOST_WARNINGS = 10;
const LONGEST_NAME = 60;
const LEAST_LIKENESS = 0.65;

const schemas = new Map<Contract, JsonSchema>();

function inputSchema(contract: Contract): JsonSchema {
  const schema =
    schemas.get(contract) ??
    z.toJSONSchema(contract.input, { io: 'input', unrepresentable: 'any' });
  schemas.set(contract, schema);
  return schema;
}

/** The forms that a value may take: one, or those of a union. */
function formsOf(schema: unknown): JsonSchema[] {
  if (!schema || typeof schema !== 'object') return [];
  const { anyOf, oneOf } = schema as JsonSchema;
  return (anyOf ?? oneOf)?.flatMap(formsOf) ?? [schema as JsonSchema];
}

function namesIn(forms: JsonSchema[]): string[] {
  return [...new Set(forms.flatMap(({ properties = {} }) => Object.keys(properties)))];
}

function fieldForms(forms: JsonSchema[], name: string): JsonSchema[] {
  return forms.flatMap(({ properties }) => formsOf(properties?.[name]));
}

/** The share of two names' letters that they have in common, in order. */
function likeness(a: string, b: string): number {
  const kept = diffChars(a, b, { ignoreCase: true }).filter((part) => !part.added && !part.removed);
  return (2 * kept.reduce((sum, { count }) => sum + count, 0)) / (a.length + b.length);
}

/** What to send instead: the same name one level down, a name spelt nearly so, or any known one. */
function advice(name: string, forms: JsonSchema[]): string {
  const known = namesIn(forms);
  if (known.length === 0) return 'No fields are taken here.';
  const parent = known.find((each) => namesIn(fieldForms(forms, each)).includes(name));
  if (parent) return `It belongs inside "${parent}".`;
  const [best] = known
    .map((each) => ({ name: each, likeness: likeness(name, each) }))
    .sort((a, b) => b.likeness - a.likeness);
  return best && best.likeness >= LEAST_LIKENESS
    ? `Did you mean "${best.name}"?`
    : `The known fields are: ${known.join(', ')}.`;
}

/** Adds a warning for each field of `value` that the schema drops. A list's entries share one. */
function collect(
  value: unknown,
  forms: JsonSchema[],
  path: string,
  found: Map<string, string>,
): void {
  if (!value || typeof value !== 'object') return;
  if (Array.isArray(value)) {
    const entry = forms.flatMap(({ items }) => formsOf(items));
    if (entry.length > 0) for (const each of value) collect(each, entry, `${path}[]`, found);
    return;
  }
  const objects = forms.filter(({ type }) => type === 'object');
  // With `additionalProperties` set, other fields are kept or refused, and so not ignored.
  if (objects.length === 0 || objects.some((form) => 'additionalProperties' in form)) return;
  const known = namesIn(objects);
  for (const [name, inner] of Object.entries(value)) {
    if (found.size >= MOST_WARNINGS) return;
    const shown = name.slice(0, LONGEST_NAME);
    const place = path ? `${path}.${shown}` : shown;
    if (known.includes(name)) collect(inner, fieldForms(objects, name), place, found);
    else if (!found.has(place)) found.set(place, advice(shown, objects));
  }
}

/** A sentence for each field of a request that its operation does not know, and so ignores. */
export function unknownFieldWarnings(
  contract: Contract,
  input: Record<string, unknown>,
  query: URLSearchParams,
): string[] {
  const found = new Map<string, string>();
  collect({ ...Object.fromEntries(query), ...input }, [inputSchema(contract)], '', found);
  return [...found].map(
    ([place, instead]) =>
      `The field ${JSON.stringify(place)} is unknown and was ignored. ${instead}`,
  );
}
