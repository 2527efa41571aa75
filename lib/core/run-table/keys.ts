// What runs can be grouped by, and the filters that narrow the table to one group.
import { z } from 'zod';
import { isObject, parseIfJson } from '../json';
import { FIELD_NAMES, valueName, type RunField } from './fields';

/** Fields that can have too many values for a menu. */
const OPEN_FIELD_NAMES = { tag: 'Tag', task: 'Task', trial: 'Trial', agent: 'Agent' };
export type OpenField = keyof typeof OPEN_FIELD_NAMES;
export const OPEN_FIELDS = Object.keys(OPEN_FIELD_NAMES) as OpenField[];

const BUILT_IN_NAMES = new Map(Object.entries({ ...OPEN_FIELD_NAMES, ...FIELD_NAMES }));
const METADATA = 'metadata.';

/** A value is known by this many of its first characters. */
export const VALUE_LENGTH = 300;

/** A built-in field, or a metadata key. `metadata.model` is the key that a field's name would hide. */
export const keySchema = z.string().min(1).max(300);

export const isRunField = (key: string): key is RunField => Object.hasOwn(FIELD_NAMES, key);
export const isOpenField = (key: string): key is OpenField => Object.hasOwn(OPEN_FIELD_NAMES, key);

export const metadataName = (key: string): string =>
  key.startsWith(METADATA) ? key.slice(METADATA.length) : key;

export const metadataKey = (name: string): string =>
  BUILT_IN_NAMES.has(name) || name.startsWith(METADATA) ? METADATA + name : name;

export const keyName = (key: string): string => BUILT_IN_NAMES.get(key) ?? key;

const wantedSchema = z.array(z.tuple([keySchema, z.string().nullable()])).max(10);

function readFields(text = '{}'): z.infer<typeof wantedSchema> | undefined {
  const parsed = parseIfJson(text);
  return isObject(parsed) ? wantedSchema.safeParse(Object.entries(parsed)).data : undefined;
}

const value = z.string().max(2000).optional();

export const keyFilterSchema = z.object({
  tag: value,
  /** The task's id. */
  task: value,
  trial: value,
  agent: value,
  /** A JSON object of keys and their values, such as `{"version":"2"}`. Null means no value. */
  fields: z
    .string()
    .max(8000)
    .refine(readFields, 'Give a JSON object of up to 10 keys, such as {"version":"2"}')
    .optional(),
});
type KeyFilter = z.infer<typeof keyFilterSchema>;

/** Each key that the filter names here, with the value that it asks for. */
export function wantedValues(filter: KeyFilter): [key: string, value: string | null][] {
  const named = OPEN_FIELDS.flatMap((key): [string, string][] => {
    const wanted = filter[key];
    return wanted === undefined ? [] : [[key, wanted]];
  });
  return [...named, ...(readFields(filter.fields) ?? [])];
}

function withFields<Filter extends KeyFilter>(
  filter: Filter,
  change: (fields: Map<string, string | null>) => unknown,
): Filter {
  const fields = new Map(readFields(filter.fields));
  change(fields);
  return {
    ...filter,
    fields: fields.size ? JSON.stringify(Object.fromEntries(fields)) : undefined,
  };
}

/** The filter for those of its runs that have this value, or with null for those that have none. */
export function withValue<Filter extends KeyFilter & Partial<Record<RunField, string>>>(
  filter: Filter,
  key: string,
  wanted: string | null,
): Filter {
  // A run can have several tags, so a second one is asked for beside the first.
  if (wanted && (isRunField(key) || isOpenField(key)) && (filter[key] ?? wanted) === wanted) {
    return { ...filter, [key]: wanted };
  }
  return withFields(filter, (fields) => fields.set(key, wanted));
}

export function withoutValue<Filter extends KeyFilter>(
  filter: Filter,
  key: string,
  wanted: string | null,
): Filter {
  if (isOpenField(key) && filter[key] === wanted) return { ...filter, [key]: undefined };
  return withFields(filter, (fields) => fields.delete(key));
}

export function describeValue(key: string, wanted: string | null): string {
  if (wanted === null) return `${keyName(key)}: no value`;
  return `${keyName(key)}: ${isRunField(key) ? valueName(key, wanted) : wanted}`;
}
