import { countedClassName } from '../labels/compare-classes';
import type { Taxonomy } from '../labels/taxonomy';
import { RUN_STATE_NAMES } from '../protocol/run-state';
import { LENGTH_NAMES } from '../trace/length';

/** What runs can be filtered and stratified by. */
export const FIELD_NAMES = {
  benchmark: 'Benchmark',
  model: 'Model',
  taskCategory: 'Task category',
  outcome: 'Outcome',
  length: 'Length',
  state: 'State',
  class: 'Class',
  batch: 'Batch',
} as const;
export type RunField = keyof typeof FIELD_NAMES;
export const RUN_FIELDS = Object.keys(FIELD_NAMES) as RunField[];

const VALUE_NAMES: Partial<Record<RunField, Record<string, string>>> = {
  outcome: { failed: 'Failed', succeeded: 'Succeeded', unknown: 'Unknown', hidden: 'Hidden' },
  length: LENGTH_NAMES,
  state: { ...RUN_STATE_NAMES, hidden: 'Hidden' },
};

/** A field's value in words. A final class is in the default taxonomy unless it has no mapping. */
export function valueName(field: RunField, value: string | null, own: Taxonomy[] = []): string {
  if (value === null) return 'None';
  if (field !== 'class') return VALUE_NAMES[field]?.[value] ?? value;
  return countedClassName(value, own);
}

/** `valueName` for a project's table of runs. An exploratory project has no queue to be left out of. */
export function tableValueName(
  field: RunField,
  value: string | null,
  exploratory: boolean,
  own?: Taxonomy[],
): string {
  return exploratory && field === 'state' && value === 'unqueued'
    ? 'Included'
    : valueName(field, value, own);
}
