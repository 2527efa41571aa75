import { findClass } from '../labels/compare-classes';
import type { FailureClass, Taxonomy } from '../labels/taxonomy';
import { DEFAULT_TAXONOMY } from '../labels/taxonomy-presets';

/** The name of the default class that this one corresponds to. */
export function mappedName({ mapsTo }: FailureClass): string | undefined {
  return mapsTo && findClass({ failureClass: mapsTo })?.name;
}

/**
 * Gives each new class, whose id is empty, an id made from its name. A renamed class keeps its id.
 * Labels name classes by id, so none that an `earlier` taxonomy used is given out again.
 */
export function withClassIds(classes: FailureClass[], earlier: Taxonomy[] = []): FailureClass[] {
  const taken = new Set(
    [...classes, ...earlier.flatMap((each) => each.classes)].map(({ id }) => id),
  );
  return classes.map((each) => {
    if (each.id) return each;
    const words = each.name.toLowerCase().match(/[\p{L}\p{N}]+/gu);
    const base = words?.join('-').slice(0, 60).toWellFormed() ?? 'class';
    let id = base;
    for (let n = 2; taken.has(id); n++) id = `${base}-${n}`;
    taken.add(id);
    return { ...each, id };
  });
}

/** Why a taxonomy cannot be published, if it cannot. */
export function taxonomyProblem({ classes }: Taxonomy): string | undefined {
  for (const [at, { id, name, mapsTo }] of classes.entries()) {
    const earlier = classes.slice(0, at);
    if (earlier.some((other) => other.id === id)) return `Two classes have the id "${id}".`;
    if (earlier.some((other) => other.name.toLowerCase() === name.toLowerCase())) {
      return `Two classes are named "${name}".`;
    }
    if (mapsTo !== undefined && !DEFAULT_TAXONOMY.classes.some((each) => each.id === mapsTo)) {
      return `"${name}" maps to "${mapsTo}", which is not a default class.`;
    }
  }
  return undefined;
}

/** A taxonomy with one line a class, so that two versions can be compared as text. */
export function taxonomyText({ name, classes }: Taxonomy): string {
  const lines = classes.map((each) => {
    const group = each.group ? `${each.group} / ` : '';
    const mapping = each.mapsTo ? ` (maps to ${mappedName(each)})` : '';
    return `${group}${each.name}: ${each.description}${mapping}\n`;
  });
  return `Taxonomy: ${name}\n${lines.join('')}`;
}
