import { dereference, format, validate, type Schema } from '@cfworker/json-schema';
import { RE2JS } from 're2js';
import { z } from 'zod';
import { errorMessage } from '../errors';
import { compilePattern } from './pattern';

/**
 * References can make a small schema exponential, and any part of it can be applied to large data
 * again and again, so the work is counted. A unit is about one item of a list looked at.
 */
const MOST_WORK = 500_000;
const VISIT = 25;
/** Characters read, or steps of a pattern, that make one unit. */
const SMALL_STEPS = 20;
/** `uniqueItems` compares every pair. */
const MOST_UNIQUE_ITEMS = 200;

const typeName = z.enum(['string', 'number', 'integer', 'boolean', 'null', 'array', 'object']);
const numbers =
  'minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength minItems maxItems minProperties maxProperties';
const PLAIN = new Map<string, z.ZodType>([
  ['type', z.union([typeName, z.array(typeName)])],
  ['enum', z.array(z.unknown())],
  ['const', z.unknown()],
  ['required', z.array(z.string())],
  ['dependentRequired', z.record(z.string(), z.array(z.string()))],
  ['$ref', z.string().startsWith('#')],
  ...numbers.split(' ').map((keyword) => [keyword, z.number()] as const),
]);
const NESTED = new Set(
  'items prefixItems additionalItems contains additionalProperties propertyNames allOf anyOf oneOf not if then else'.split(
    ' ',
  ),
);
const NAMED = new Set(['properties', '$defs', 'definitions', 'dependentSchemas']);

type Data = {
  keys: Set<string>;
  mostKeys: number;
  longestList: number;
  longestText: number;
  values: number;
};

function survey(data: unknown): Data {
  const found: Data = { keys: new Set(), mostKeys: 0, longestList: 0, longestText: 0, values: 0 };
  const waiting = [data];
  while (waiting.length) {
    const next = waiting.pop();
    found.values++;
    if (typeof next === 'string') found.longestText = Math.max(found.longestText, next.length);
    if (typeof next !== 'object' || next === null) continue;
    if (Array.isArray(next)) found.longestList = Math.max(found.longestList, next.length);
    else {
      const keys = Object.keys(next);
      for (const key of keys) found.keys.add(key);
      found.mostKeys = Math.max(found.mostKeys, keys.length);
    }
    for (const inner of Object.values(next)) waiting.push(inner);
  }
  return found;
}

/** The most work that one visit to a subschema can take, apart from the visits that it leads to. */
function visitCost(schema: Schema, data: Data): number {
  const has = (...keywords: string[]) => keywords.some((keyword) => keyword in schema);
  const own = Object.entries(schema).map(([keyword, given]) =>
    PLAIN.has(keyword)
      ? JSON.stringify(given).length / SMALL_STEPS
      : Object.keys(given ?? {}).length,
  );
  return (
    own.reduce((sum, cost) => sum + cost, VISIT) +
    data.mostKeys * (1 + Object.keys(schema.patternProperties ?? {}).length) +
    (has('items', 'additionalItems', 'contains') ? data.longestList : 0) +
    (has('minLength', 'maxLength') ? data.longestText / SMALL_STEPS : 0) +
    (schema.uniqueItems ? (data.longestList * data.values) / SMALL_STEPS : 0)
  );
}

/**
 * Runs `use` on a copy of the schema that holds only known keywords. The validator would hand
 * patterns to the backtracking engine, so a `pattern` becomes a format that RE2 checks, and a
 * pattern of `patternProperties` becomes the list of the data's keys that it matches.
 */
function withSafeCopy<T>(schema: unknown, data: Data, use: (copy: Schema | boolean) => T): T {
  const formats: string[] = [];
  let work = 0;

  function spend(units: number): void {
    if ((work += units) > MOST_WORK) throw new Error('it takes too long to check');
  }

  function matcher(pattern: string): (text: string) => boolean {
    const compiled = compilePattern(pattern);
    spend(compiled.programSize());
    return (text) => {
      spend(((text.length + 1) * compiled.programSize()) / SMALL_STEPS);
      return compiled.test(text);
    };
  }

  function keysMatching(pattern: string, index: number): string {
    const keys = [...data.keys].filter(matcher(pattern)).map((key) => RE2JS.quote(key));
    return keys.length ? `^(?<p${index}>${keys.join('|')})$` : `(?<p${index}>(?!))`;
  }

  function copy(source: unknown): Schema | boolean {
    if (typeof source === 'boolean') return source;
    if (typeof source !== 'object' || !source) throw new Error('a schema must be an object');
    const safe: Schema = {};
    const named = (map: unknown, rename: (key: string, index: number) => string) =>
      Object.fromEntries(
        Object.entries(map ?? {}).map(([key, inner], at) => [rename(key, at), copy(inner)]),
      );
    for (const [keyword, given] of Object.entries(source)) {
      if (PLAIN.get(keyword)?.safeParse(given).success === false) {
        throw new Error(`"${keyword}" has a value that it cannot take`);
      }
      if (PLAIN.has(keyword)) safe[keyword] = given;
      if (NESTED.has(keyword)) safe[keyword] = Array.isArray(given) ? given.map(copy) : copy(given);
      if (NAMED.has(keyword)) safe[keyword] = named(given, (key) => key);
      if (keyword === 'patternProperties') safe[keyword] = named(given, keysMatching);
      if (keyword === 'uniqueItems') safe[keyword] = given && data.longestList <= MOST_UNIQUE_ITEMS;
      if (keyword === 'pattern') {
        safe.format = `/${given}/`;
        formats.push(safe.format);
        format[safe.format] = matcher(String(given));
      }
    }
    // OpenAPI's way of allowing null, which tool schemas borrow.
    const nullable = 'nullable' in source && source.nullable === true;
    const type = nullable && safe.type ? [safe.type, 'null'].flat() : safe.type;
    const cost = visitCost(safe, data);
    return Object.defineProperty(safe, 'type', {
      get() {
        spend(cost);
        return type;
      },
    });
  }

  try {
    return use(copy(schema));
  } finally {
    for (const name of formats) Reflect.deleteProperty(format, name);
  }
}

export function schemaProblem(schema: unknown): string | undefined {
  try {
    withSafeCopy(schema, survey(null), (copy) => {
      const known = dereference(copy);
      for (const part of Object.values(known)) {
        if (
          typeof part === 'object' &&
          part.$ref &&
          known[part.__absolute_ref__ ?? ''] === undefined
        ) {
          throw new Error(`nothing is at ${part.$ref}`);
        }
      }
    });
    return undefined;
  } catch (error) {
    return `The schema cannot be used: ${errorMessage(error)}`;
  }
}

/** Why the data breaks the schema; null when it fits; undefined when that cannot be decided. */
export function schemaBreach(schema: unknown, data: unknown): string | null | undefined {
  try {
    return withSafeCopy(schema, survey(data), (copy) => {
      const last = validate(data, copy, '2020-12', dereference(copy)).errors.at(-1);
      if (!last) return null;
      const place = decodeURI(last.instanceLocation).slice(2).replaceAll('/', '.');
      const cause = last.keyword === 'false' ? 'It is not allowed.' : last.error;
      return `${place && `${place}: `}${cause.replace('Instance', 'The value').replace('match format', 'match')}`;
    });
  } catch {
    return undefined;
  }
}
