import { isObject, optionalText } from './values';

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
