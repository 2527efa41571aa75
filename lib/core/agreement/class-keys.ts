import { className, comparableClasses, type Classed } from '../labels/compare-classes';
import type { Taxonomy } from '../labels/taxonomy';
import { DEFAULT_TAXONOMY, TAXONOMY_PRESETS } from '../labels/taxonomy-presets';
import type { Pair } from '../stats/pairs';

const SEPARATOR = '::';

/** A class with its taxonomy, since two taxonomies may use one id for different things. */
export function classKey({ failureClass, taxonomy }: Classed): string | null {
  if (!failureClass) return null;
  if (!taxonomy || taxonomy === DEFAULT_TAXONOMY.id) return failureClass;
  return `${taxonomy}${SEPARATOR}${failureClass}`;
}

/** The keys of two answers' classes in common terms, or null when they cannot be compared. */
export function comparableKeys(a: Classed, b: Classed, own: Taxonomy[]): Pair<string> | null {
  if (a.taxonomy !== b.taxonomy) return comparableClasses(a, b, own);
  const first = classKey(a);
  const second = classKey(b);
  return first && second ? [first, second] : null;
}

/** Names the classes behind some keys, adding the taxonomy where more than one is in use. */
export function classNames(keys: Iterable<string>, own: Taxonomy[]): Map<string, string> {
  const known = [...own, ...TAXONOMY_PRESETS];
  const classes = [...keys].map((key) => {
    const taxonomy = known.find(({ id }) => key.startsWith(`${id}${SEPARATOR}`));
    // A table's own classes have a taxonomy id, but no taxonomy that lists them.
    const id = taxonomy?.id ?? (key.includes(SEPARATOR) ? key.split(SEPARATOR)[0] : undefined);
    const failureClass = id ? key.slice(id.length + SEPARATOR.length) : key;
    const name = className({ failureClass, taxonomy: id }, own) ?? key;
    return { key, name, taxonomy };
  });
  const mixed = new Set(classes.map(({ taxonomy }) => taxonomy?.id)).size > 1;
  return new Map(
    classes.map(({ key, name, taxonomy }) => [
      key,
      mixed && taxonomy ? `${name}, ${taxonomy.name}` : name,
    ]),
  );
}
