// The groups into which a field of the runs, such as the benchmark or a metadata key, puts pairs.
import { groupBy } from '../group-by';

/** Each run's group keys, by the run's key. A run with a list under the field has several. */
export type FieldGroups = Map<number, string[]>;

/** Each group costs a bootstrap, and a field such as an id has a value for every run. */
export const MOST_VALUES = 50;

export const NO_VALUE = '-';
export const RARE_VALUES = '+';
const VALUE = 'value:';

export function fieldGroups(runs: { id: number; values: string[] }[]): FieldGroups {
  const counted = groupBy(
    runs.flatMap(({ values }) => values),
    (value) => value,
  );
  const commonest = new Set(
    [...counted]
      .sort(([x, xs], [y, ys]) => ys.length - xs.length || (x < y ? -1 : 1))
      .slice(0, MOST_VALUES)
      .map(([value]) => value),
  );
  const keyOf = (value: string): string => (commonest.has(value) ? VALUE + value : RARE_VALUES);
  const valued = runs.filter(({ values }) => values.length > 0);
  return new Map(valued.map(({ id, values }) => [id, [...new Set(values.map(keyOf))]]));
}

export function fieldGroupName(key: string): string {
  if (key === NO_VALUE) return 'No value';
  if (key === RARE_VALUES) return `Values other than the ${MOST_VALUES} commonest`;
  return key.slice(VALUE.length) || 'Empty';
}

export function explainNoValues(field: string): string {
  return (
    `No compared run has a value for "${field}". A project that hides the reference or the outcome ` +
    'hides metadata too.'
  );
}
