import type { Draft } from './answer';
import type { Finding } from './finding';
import type { FailureClass, Taxonomy } from './taxonomy';
import { DEFAULT_TAXONOMY, TAXONOMY_PRESETS } from './taxonomy-presets';

export type Classed = Pick<Draft, 'failureClass' | 'taxonomy'>;

/** The class that an answer names. `own` holds a project's taxonomies, newest first. */
export function findClass(answer: Classed, own: Taxonomy[] = []): FailureClass | undefined {
  return [...own, ...TAXONOMY_PRESETS]
    .filter((taxonomy) => taxonomy.id === (answer.taxonomy ?? DEFAULT_TAXONOMY.id))
    .flatMap((taxonomy) => taxonomy.classes)
    .find((candidate) => candidate.id === answer.failureClass);
}

/** A class's name in its own taxonomy, falling back to the text that the answer holds. */
export function ownClassName(answer: Classed, own: Taxonomy[] = []): string | undefined {
  return findClass(answer, own)?.name ?? answer.failureClass;
}

/** The answer's class in the default taxonomy, when it has one. */
export function defaultClass(answer: Classed, own: Taxonomy[] = []): string | undefined {
  if ((answer.taxonomy ?? DEFAULT_TAXONOMY.id) === DEFAULT_TAXONOMY.id) return answer.failureClass;
  return findClass(answer, own)?.mapsTo;
}

/** The id under which tables and figures count an answer's class: the mapped one, or its own. */
export function countedClass(answer: Classed, own: Taxonomy[] = []): string | undefined {
  return defaultClass(answer, own) ?? answer.failureClass;
}

/** The name of a `countedClass`, in every table, figure, evaluation and datasheet. */
export function countedClassName(id: string, own: Taxonomy[] = []): string {
  const unmapped = [...own, ...TAXONOMY_PRESETS]
    .flatMap((taxonomy) => taxonomy.classes)
    .find((candidate) => candidate.id === id && !candidate.mapsTo);
  return (findClass({ failureClass: id }, own) ?? unmapped)?.name ?? id;
}

/** One label's class: the name that it is counted under, then its own name if that differs. */
export function className(answer: Classed, own: Taxonomy[] = []): string | undefined {
  const [mapped, name] = [defaultClass(answer, own), ownClassName(answer, own)];
  const counted = mapped ? countedClassName(mapped, own) : name;
  return counted === name ? name : `${counted} (${name})`;
}

/**
 * A finding's category by name. A ruling can adopt findings from reviews that were made under other
 * taxonomies than its own, so those are searched too.
 */
export function categoryName(
  { category, sourceCategory }: Pick<Finding, 'category' | 'sourceCategory'>,
  answer: Classed,
  own: Taxonomy[] = [],
): string | undefined {
  const known = [answer.taxonomy, ...[...own, ...TAXONOMY_PRESETS].map(({ id }) => id)]
    .map((taxonomy) => ({ failureClass: category, taxonomy }))
    .find((candidate) => findClass(candidate, own));
  return known ? className(known, own) : category && (sourceCategory ?? category);
}

/**
 * Two answers' classes in common terms: their own when they share a taxonomy, otherwise the
 * default classes that they map to. Null when either has no class to compare.
 */
export function comparableClasses(
  a: Classed,
  b: Classed,
  own: Taxonomy[] = [],
): [string, string] | null {
  const shared = (a.taxonomy ?? DEFAULT_TAXONOMY.id) === (b.taxonomy ?? DEFAULT_TAXONOMY.id);
  const first = shared ? a.failureClass : defaultClass(a, own);
  const second = shared ? b.failureClass : defaultClass(b, own);
  return first && second ? [first, second] : null;
}
