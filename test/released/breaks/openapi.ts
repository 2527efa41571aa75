export interface Schema {
  [keyword: string]: unknown;
  type?: string | string[];
  enum?: unknown[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema | boolean;
  prefixItems?: Schema[];
  additionalProperties?: Schema | boolean;
}
type Content = Record<string, { schema: Schema }>;
interface Operation {
  operationId: string;
  parameters?: {
    name: string;
    in: string;
    required?: boolean;
    schema?: Schema;
    content?: Content;
  }[];
  requestBody?: { content: Content };
  responses: Record<string, { content?: Content }>;
}
export interface OpenApi {
  paths: Record<string, Record<string, Operation>>;
}
type Compare = (old: Schema, now: Schema, at: string) => string[];

const LOWER = ['minimum', 'exclusiveMinimum', 'minLength', 'minItems'];
const UPPER = ['maximum', 'exclusiveMaximum', 'maxLength', 'maxItems'];

const asSchema = (given?: Schema | boolean): Schema => (typeof given === 'object' ? given : {});
const valuesOf = (schema: Schema) => ('const' in schema ? [schema.const] : schema.enum);

/** A schema as alternatives that each have one type and at most one listed value. */
function branches(schema: Schema): Schema[] {
  const { anyOf, oneOf, ...rest } = schema;
  const options =
    anyOf ?? oneOf ?? (Array.isArray(rest.type) && rest.type.map((type) => ({ type })));
  if (options) return options.flatMap((option) => branches({ ...rest, ...option }));
  const { enum: values, ...open } = rest;
  return values?.map((value) => ({ ...open, const: value })) ?? [rest];
}

/** Each old alternative needs a match. Where it has none, the nearest one explains why. */
const eachBranch =
  (compare: Compare): Compare =>
  (old, now, at) =>
    branches(old).flatMap((branch) => {
      const results = branches(now).map((candidate) => compare(branch, candidate, at));
      return results.sort((a, b) => a.length - b.length)[0] ?? [];
    });

function inside(compare: Compare, old: Schema, now: Schema, at: string): string[] {
  const item = (schema: Schema, index: number) =>
    schema.prefixItems?.[index] ?? asSchema(schema.items);
  const { additionalProperties: values } = old;
  return [
    ...Object.entries(old.properties ?? {}).flatMap(([name, schema]) => {
      const kept = now.properties?.[name];
      return kept ? compare(schema, kept, `${at}.${name}`) : [`${at}.${name} is gone`];
    }),
    ...(old.prefixItems ?? []).flatMap((one, i) => compare(one, item(now, i), `${at}[${i}]`)),
    ...(old.items ? compare(asSchema(old.items), asSchema(now.items), `${at}[]`) : []),
    ...(typeof values === 'object' && !now.properties
      ? compare(values, asSchema(now.additionalProperties), `${at}.*`)
      : []),
  ];
}

/** Whatever was accepted must still be, and must mean the same when it is left out. */
const inputBreaks: Compare = eachBranch((old, now, at) => {
  const widened = old.type === 'integer' && now.type === 'number';
  if (now.type && old.type !== now.type && !widened)
    return [`${at} refuses ${old.type ?? 'some types'}`];
  const [was, is] = [valuesOf(old), valuesOf(now)];
  if (is && was?.[0] !== is[0])
    return [`${at} refuses ${was ? JSON.stringify(was[0]) : 'unlisted values'}`];
  const tighter = [
    ...LOWER.filter((key) => Number(now[key] ?? -Infinity) > Number(old[key] ?? -Infinity)),
    ...UPPER.filter((key) => Number(now[key] ?? Infinity) < Number(old[key] ?? Infinity)),
    ...['pattern', 'format', 'multipleOf'].filter((key) => key in now && now[key] !== old[key]),
    ...['additionalProperties'].filter((key) => now[key] === false && old[key] !== false),
  ];
  return [
    ...tighter.map((key) => `${at} has a narrower ${key}`),
    ...(now.required ?? [])
      .filter((name) => !old.required?.includes(name))
      .map((name) => `${at}.${name} has become required`),
    ...inside(inputBreaks, old, now, at),
  ];
});

/** Every field must still be sent, as the same type. New fields and new values are allowed. */
const outputBreaks: Compare = eachBranch((old, now, at) => {
  if (!old.type || old.type === 'null') return [];
  const numbers = [old.type, now.type].every((type) => type === 'number' || type === 'integer');
  if (old.type !== now.type && !numbers) return [`${at} is not of type ${old.type}`];
  const [was, is] = [valuesOf(old), valuesOf(now)];
  if (was && is && was[0] !== is[0]) return [`${at} is never ${JSON.stringify(was[0])}`];
  return [
    ...(old.required ?? [])
      .filter((name) => now.properties?.[name] && !now.required?.includes(name))
      .map((name) => `${at}.${name} may be left out`),
    ...inside(outputBreaks, old, now, at),
  ];
});

function parametersOf({ parameters = [] }: Operation): Schema {
  const named = parameters.map((one) => ({ ...one, key: `${one.in}:${one.name}` }));
  const schemaOf = ({ schema, content }: (typeof named)[number]) =>
    schema ?? content?.['application/json']?.schema ?? {};
  return {
    type: 'object',
    properties: Object.fromEntries(named.map((one) => [one.key, schemaOf(one)])),
    required: named.filter((one) => one.required).map((one) => one.key),
  };
}

function contentBreaks(compare: Compare, old: Content, now: Content | undefined, at: string) {
  return Object.entries(old).flatMap(([type, { schema }]) =>
    now?.[type] ? compare(schema, now[type].schema, at) : [`${at} is not ${type}`],
  );
}

function operationBreaks(old: Operation, now: Operation, route: string): string[] {
  const [sent, taken] = [old.requestBody?.content, now.requestBody?.content];
  const body = `${route} body`;
  return [
    ...(old.operationId === now.operationId ? [] : [`${route} has another operationId`]),
    ...inputBreaks(parametersOf(old), parametersOf(now), `${route} parameters`),
    ...(sent
      ? contentBreaks(inputBreaks, sent, taken, body)
      : inputBreaks({ type: 'object' }, taken?.['application/json']?.schema ?? {}, body)),
    ...Object.entries(old.responses).flatMap(([status, { content = {} }]) =>
      contentBreaks(outputBreaks, content, now.responses[status]?.content, `${route} reply`),
    ),
  ];
}

/** Puts what each `$ref` names in its place. A schema that holds itself stops at the second turn. */
function inlined(document: OpenApi): OpenApi {
  const follow = (ref: string) =>
    ref
      .split('/')
      .slice(1)
      .reduce<unknown>((node, key) => (node as Schema | undefined)?.[key], document);
  const walk = (node: unknown, open: string[]): unknown => {
    if (Array.isArray(node)) return node.map((item) => walk(item, open));
    if (typeof node !== 'object' || node === null) return node;
    const { $ref } = node as Schema;
    if (typeof $ref === 'string')
      return open.includes($ref) ? {} : walk(follow($ref) ?? {}, [...open, $ref]);
    return Object.fromEntries(Object.entries(node).map(([key, value]) => [key, walk(value, open)]));
  };
  return walk(document, []) as OpenApi;
}

/** What a program written against the old document would trip over in the new one. */
export function apiBreaks(old: OpenApi, now: OpenApi): string[] {
  const today = inlined(now).paths;
  const breaks = Object.entries(inlined(old).paths).flatMap(([path, operations]) =>
    Object.entries(operations).flatMap(([method, operation]) => {
      const route = `${method.toUpperCase()} ${path}`;
      const kept = today[path]?.[method];
      return kept ? operationBreaks(operation, kept, route) : [`${route} is gone`];
    }),
  );
  return [...new Set(breaks)];
}
