/** JSON with the keys of every object sorted. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, (_, item: unknown) =>
    isObject(item)
      ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1)))
      : item,
  );
}

/** Equality of JSON data whatever the order of its keys, which jsonb does not keep. */
export function sameData(a: unknown, b: unknown): boolean {
  return canonicalJson(a) === canonicalJson(b);
}

/**
 * `JSON.parse` accepts nesting deep enough to overflow the stack of any code that walks its result.
 */
export const MAX_JSON_DEPTH = 500;

/** `onNumber` is given each number met on the way, which saves a caller a second walk. */
export function isTooDeep(
  value: unknown,
  onNumber?: (number: number) => void,
  room = MAX_JSON_DEPTH,
): boolean {
  if (typeof value === 'number') onNumber?.(value);
  if (typeof value !== 'object' || value === null) return false;
  return room === 0 || Object.values(value).some((item) => isTooDeep(item, onNumber, room - 1));
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The value of strict JSON, or undefined for any other text. */
export function parseIfJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
