import { Refusal } from '@/lib/core/errors';
import { groupBy } from '@/lib/core/group-by';
import { isObject } from '@/lib/formats/shared/values';
import type { Case } from './cases';

/** The group of the runs that lack a field. */
export const NOT_GIVEN = '(not given)';

/** Each plain value under its dotted path. A list of plain values is one value. */
function flatten(name: string, value: unknown): [string, string][] {
  if (isObject(value)) {
    return Object.entries(value).flatMap(([key, inner]) => flatten(`${name}.${key}`, inner));
  }
  const text = typeof value === 'string' ? value.trim() : JSON.stringify(value ?? undefined);
  return text ? [[name, text]] : [];
}

function fieldsOf({ run, split }: Case): Map<string, string> {
  const { benchmark, model, agent, taskCategory, trial, versions, metadata } = run;
  const source = run.source.name;
  const all = { benchmark, model, agent, taskCategory, trial, source, split, versions, metadata };
  return new Map(Object.entries(all).flatMap(([name, value]) => flatten(name, value)));
}

/** Names a run's group, or `NOT_GIVEN`. */
export type Grouping = (item: Case) => string;

/**
 * Groups these runs by a field of theirs. A key of the metadata needs no `metadata.` before it, unless
 * a run's own field has the same name.
 */
export function byField(cases: Case[], field: string): Grouping {
  const fields = new Map(cases.map((item) => [item.run.id, fieldsOf(item)]));
  const known = new Set([...fields.values()].flatMap((own) => [...own.keys()]));
  const name = [field, `metadata.${field}`].find((candidate) => known.has(candidate));
  if (name) return ({ run }) => fields.get(run.id)?.get(name) ?? NOT_GIVEN;
  throw new Refusal(
    'invalid',
    `No run that is scored has a field "${field}". The fields are: ${[...known].sort().join(', ')}.`,
  );
}

const MOST_GROUPS = 30;

/** The fields worth offering: they make a few groups, and have no table of their own already. */
export function groupingFields(cases: Case[]): string[] {
  const values = groupBy(
    cases.flatMap((item) => [...fieldsOf(item)]),
    ([name]) => name,
  );
  return [...values]
    .filter(([name, given]) => {
      const groups =
        new Set(given.map(([, value]) => value)).size + Number(given.length < cases.length);
      return groups > 1 && groups <= MOST_GROUPS && name !== 'benchmark' && name !== 'model';
    })
    .map(([name]) => name)
    .sort();
}
