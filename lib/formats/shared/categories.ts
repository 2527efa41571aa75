import type { Taxonomy } from '@/lib/core/labels/taxonomy';
import { TAXONOMY_PRESETS } from '@/lib/core/labels/taxonomy-presets';

const FILLER = new Set(['or', 'of', 'and', 'the', 'error', 'issue', 'failure']);

function words(text: string): string[] {
  return text
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^\p{L}\p{N}]+/u)
    .map((word) => word.replace(/s$/, ''))
    .filter((word) => word && !FILLER.has(word));
}

/** Dice's coefficient over pairs of letters: 1 for equal texts, near 1 for a slip of the hand. */
function likeness(a: string, b: string): number {
  const pairs = (text: string) => new Set([...text.slice(1)].map((last, i) => text[i] + last));
  const [first, second] = [pairs(a), pairs(b)];
  const shared = [...first].filter((pair) => second.has(pair)).length;
  return (2 * shared) / (first.size + second.size || 1);
}

/**
 * The id of the class that a category names, whatever its case, punctuation, plurals, typos or
 * dropped words. Undefined when it names none, or could name two.
 */
export function matchCategory(category: string, taxonomy: Taxonomy): string | undefined {
  const given = words(category.slice(0, 200));
  if (!given.length) return undefined;
  const classes = taxonomy.classes.map(({ id, name }) => ({ id, own: words(name) }));
  const within = (few: string[], many: string[]) =>
    few.length > 1 && few.every((word) => many.includes(word));
  const tests: ((own: string[]) => boolean)[] = [
    (own) => own.join('') === given.join(''),
    (own) => within(own, given) || within(given, own),
    (own) => likeness(own.join(''), given.join('')) >= 0.8,
  ];
  for (const test of tests) {
    const [match, another] = classes.filter(({ own }) => test(own));
    if (match) return another ? undefined : match.id;
  }
  return undefined;
}

/** A finding's category fields: the class if one matches, else the text; and the text itself. */
export function findingCategory(
  text: string | undefined,
  taxonomy: Taxonomy,
): { category?: string; sourceCategory?: string } {
  return text ? { category: matchCategory(text, taxonomy) ?? text, sourceCategory: text } : {};
}

/** A label's class fields. Text that names no class is kept, but is not compared as a class. */
export function labelClass(
  text: string | undefined,
  taxonomies: Taxonomy[] = TAXONOMY_PRESETS,
): { failureClass?: string; taxonomy?: string; sourceClass?: string } {
  if (!text) return {};
  const spelt = words(text).join('');
  const exact = taxonomies.filter(({ classes }) =>
    classes.some(({ name }) => words(name).join('') === spelt),
  );
  for (const taxonomy of [...exact, ...taxonomies]) {
    const failureClass = matchCategory(text, taxonomy);
    if (failureClass) return { failureClass, taxonomy: taxonomy.id, sourceClass: text };
  }
  return { sourceClass: text };
}
