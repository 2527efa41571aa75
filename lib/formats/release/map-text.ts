/** Fields that hold an id or one of a fixed set of words: masking them would break the format. */
const STRUCTURAL = new Set(
  (
    'id digest mediaType type role outcome split verdict origin kind basis confidence impact ' +
    'severity luck annotator credit failureClass taxonomy purpose disputeKind'
  ).split(' '),
);

/** Fields whose keys and values are all the source's own. */
const FREE_FORM = new Set(['metadata', 'parameters', 'versions', 'scores', 'recipe']);

type Change = (text: string, key: string) => string;

/** A copy of JSON data with `change` applied to all the text that people or agents wrote. */
export function mapText<T>(value: T, change: Change, key = '', free = false): T {
  if (typeof value === 'string') return change(value, key) as T;
  if (Array.isArray(value)) return value.map((item) => mapText(item, change, key, free)) as T;
  if (value === null || typeof value !== 'object') return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => {
      if (free) return [change(name, ''), mapText(item, change, name, true)];
      return [name, STRUCTURAL.has(name) ? item : mapText(item, change, name, FREE_FORM.has(name))];
    }),
  ) as T;
}

/** All the text that `mapText` would change. */
export function textsOf(value: unknown): string[] {
  const texts: string[] = [];
  mapText(value, (text) => {
    texts.push(text);
    return text;
  });
  return texts;
}

/** A pattern for any of the texts, exactly as given, the longest first. */
export function anyOf(texts: string[]): string {
  return texts
    .toSorted((a, b) => b.length - a.length)
    .map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'))
    .join('|');
}
