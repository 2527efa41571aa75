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
export function mapText<T>(value: T, change: Change, key = '', freeField?: string): T {
  if (typeof value === 'string') return change(value, key) as T;
  if (typeof value === 'number' && freeField === 'metadata') {
    // A source may write an account or a telephone number as a number.
    const changed = change(String(value), '');
    return (changed === String(value) ? value : changed) as T;
  }
  if (Array.isArray(value)) return value.map((item) => mapText(item, change, key, freeField)) as T;
  if (value === null || typeof value !== 'object') return value;
  const fields = new Map<string, unknown>();
  for (const [name, item] of Object.entries(value)) {
    const changed = freeField ? change(name, '') : name;
    const free = freeField ?? (FREE_FORM.has(name) ? name : undefined);
    const kept = !freeField && STRUCTURAL.has(name);
    // Two keys can be masked alike, and neither value may be lost.
    const unique = fields.has(changed) ? `${changed} (${fields.size + 1})` : changed;
    fields.set(unique, kept ? item : mapText(item, change, name, free));
  }
  return Object.fromEntries(fields) as T;
}

/** All the text that `mapText` would change, or that of the fields in `keys`. */
export function textsOf(value: unknown, keys?: Set<string>): string[] {
  const texts: string[] = [];
  mapText(value, (text, key) => {
    if (!keys || keys.has(key)) texts.push(text);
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
