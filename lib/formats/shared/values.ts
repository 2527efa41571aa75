import { z } from 'zod';
import { isObject } from '@/lib/core/json';
import type { Outcome } from '@/lib/core/trace/run';

/** Strings are matched too, so that a number inside one is left alone. */
const STRING_OR_NUMBER =
  /"[^"\\]*(?:\\.[^"\\]*)*(?:"|\\?$)|-?\d[\d.eE+-]*|-?\bInfinity\b|\bNaN\b/gs;

export function isRounded(value: unknown): boolean {
  return Number.isInteger(value) && !Number.isSafeInteger(value);
}

/** Puts quotes around each whole number that parsing would round, such as a long id. */
export function quoteLongNumbers(json: string): string {
  return json.replace(STRING_OR_NUMBER, (token) =>
    /^-?\d{16,}$/.test(token) && isRounded(Number(token)) ? `"${token}"` : token,
  );
}

/** Python writes NaN and Infinity, which JSON does not have. */
export function nullNonNumbers(json: string): string {
  return json.replace(STRING_OR_NUMBER, (token) => (/^-?[IN]/.test(token) ? 'null' : token));
}

export { isObject };

/** An object as it is, and anything else as an empty one. */
export function fieldsOf(value: unknown): Record<string, unknown> {
  return isObject(value) ? value : {};
}

/** A string as it is, nothing as "", and anything else as JSON. */
export function asText(value: unknown): string {
  if (value == null) return '';
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** `asText`, but undefined where there is nothing. */
export function optionalText(value: unknown): string | undefined {
  return asText(value) || undefined;
}

/** A finite number, also when it was saved as a string. */
export function asNumber(value: unknown): number | undefined {
  const number = typeof value === 'string' && value.trim() ? Number(value) : value;
  return typeof number === 'number' && Number.isFinite(number) ? number : undefined;
}

/** A boolean, also when it was saved as a word or as 0 or 1. */
export function asBoolean(value: unknown): boolean | undefined {
  const word = asText(value).trim().toLowerCase();
  if (['true', 'yes', '1', '1.0'].includes(word)) return true;
  return ['false', 'no', '0', '0.0'].includes(word) ? false : undefined;
}

/** The value that a string of JSON holds. Anything else is returned unchanged. */
export function parseEmbedded(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*[[{]/.test(value)) return value;
  try {
    const parsed: unknown = JSON.parse(value);
    return /\d{16}/.test(value) ? JSON.parse(quoteLongNumbers(value)) : parsed;
  } catch {
    return value;
  }
}

/**
 * From a flag, a word such as "passed", or a reward from 0 to 1, for which 1 is success. Any other
 * number is on a scale that the source does not give.
 */
export function outcomeOf(value: unknown): Outcome {
  const reward = asNumber(value);
  if (reward !== undefined && (reward < 0 || reward > 1 + 1e-6)) return 'unknown';
  if (reward !== undefined) return reward >= 1 - 1e-6 ? 'succeeded' : 'failed';
  const word = asText(value).trim().toLowerCase();
  if (/^(true|yes|succe(ss|ssful|eded)|pass(ed)?|resolved|solved|correct)$/.test(word)) {
    return 'succeeded';
  }
  return /^(false|no|fail(ed|ure)?|unresolved|incorrect)$/.test(word) ? 'failed' : 'unknown';
}

export const looseNumber = z.preprocess((value) => asNumber(value) ?? value, z.number());
export const looseInteger = z.preprocess((value) => asNumber(value) ?? value, z.number().int());
/** An id that may have been saved as a number. */
export const looseId = z.union([z.string(), z.number()]).transform(String);
/** Any value or none, as optional text. */
export const looseText = z.unknown().optional().transform(optionalText);

export type Fields = Record<string, unknown>;

/** The value at a dotted path, or undefined where the path breaks off. */
export function at(value: unknown, path: string): unknown {
  return path.split('.').reduce((held, key) => (isObject(held) ? held[key] : undefined), value);
}

/** The text at the first of these paths that holds any. */
export function textAt(value: unknown, ...paths: string[]): string | undefined {
  return paths.map((path) => optionalText(at(value, path))).find(Boolean);
}

/** The objects in a list. Anything else holds none. */
export function objectsIn(value: unknown): Fields[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

/** The entries that have a value, or undefined when none has. */
export function stated<T>(
  entries: Record<string, T | null | undefined>,
): Record<string, T> | undefined {
  const kept = Object.entries(entries).filter((entry): entry is [string, T] => entry[1] != null);
  return kept.length ? Object.fromEntries(kept) : undefined;
}

/** A string that was saved as JSON, without its quotes. Anything else is returned unchanged. */
export function unquoted(value: unknown): unknown {
  if (typeof value !== 'string' || !value.startsWith('"')) return value;
  const list = parseEmbedded(`[${value}]`);
  return Array.isArray(list) && list.length === 1 ? list[0] : value;
}
