// The runs behind a number on the pages of tasks, versions and starts. In an address each is JSON.
import { z } from 'zod';
import { positionName } from '../dashboard/corpus';
import { parseIfJson } from '../json';
import { keyName, keySchema } from '../run-table/keys';
import { TASK_KINDS } from './tasks';
import { TASK_CHANGES } from './versions';

/** A version is a value of a field or a metadata key. The empty text stands for runs with none. */
export const versionsSchema = z.object({
  by: keySchema,
  before: z.string().max(2000),
  after: z.string().max(2000),
});
export type Versions = z.infer<typeof versionsSchema>;

export function versionName(by: string, value: string): string {
  const name = keyName(by) === by ? by : keyName(by).toLowerCase();
  return value ? `${name} ${value}` : `runs with no ${name}`;
}

/** A task's kind depends on which runs are looked at, so a set carries the filter that chose them. */
const among = z.record(z.string(), z.string().optional()).optional();

export const taskSetSchema = z.union([
  versionsSchema.extend({
    among,
    kind: z.enum([...TASK_CHANGES, 'paired']),
    side: z.enum(['before', 'after']).optional(),
    /** Only the runs that failure modes are counted over. */
    inModes: z.boolean().optional(),
  }),
  z.strictObject({ among, kind: z.enum([...TASK_KINDS, 'any']) }),
]);
export type TaskSet = z.infer<typeof taskSetSchema>;

export const TASK_SET_NAMES: Record<TaskSet['kind'], string> = {
  any: 'All tasks',
  alwaysFail: 'Always fail',
  mixed: 'Sometimes fail',
  alwaysSucceed: 'Always succeed',
  unknown: 'No known outcome',
  paired: 'In both versions',
  regressed: 'Regressed',
  fixed: 'Fixed',
  same: 'Unchanged',
  onlyBefore: 'Only before',
  onlyAfter: 'Only after',
};

/** `people` for final labels, `findings` for people's findings, or `method:` and a method's name. */
export const startSourceSchema = z
  .string()
  .regex(/^(people|findings|method:.{1,200})$/s, 'Give people, findings or method:NAME');

export const START_FACETS = ['class', 'actor', 'tool', 'position'] as const;
export type StartFacet = (typeof START_FACETS)[number];

export const startSetSchema = z.strictObject({
  from: startSourceSchema,
  /** `step` is for any label that names one, and with a null value for those that name none. */
  facet: z.enum([...START_FACETS, 'step']),
  value: z.string().nullable(),
});
export type StartSet = z.infer<typeof startSetSchema>;

export function startSourceName(from: string): string {
  if (from === 'people') return "people's labels";
  return from === 'findings' ? "people's findings" : `diagnoses by ${from.slice('method:'.length)}`;
}

/** A filter's text that holds one of these sets. */
export function setText(schema: z.ZodType): z.ZodString {
  const fits = (text: string): boolean =>
    !text.includes('\\u0000') && schema.safeParse(parseIfJson(text)).success;
  return z.string().max(8000).refine(fits, 'Use the value that a link in Insights gives');
}

export function describeTaskSet(text: string): string {
  const set = taskSetSchema.parse(JSON.parse(text));
  const kind = `tasks: ${TASK_SET_NAMES[set.kind].toLowerCase()}`;
  if (!('by' in set)) return kind;
  const pair = `${kind}, from ${versionName(set.by, set.before)} to ${versionName(set.by, set.after)}`;
  return set.side ? `${pair}, only ${versionName(set.by, set[set.side])}` : pair;
}

export function describeStartSet(text: string): string {
  const { from, facet, value } = startSetSchema.parse(JSON.parse(text));
  const source = startSourceName(from);
  if (value === null) return `${source}: no ${facet}`;
  if (facet === 'step') return `${source}: a step is named`;
  if (facet === 'position') return `${source}: at ${positionName(Number(value))}% of the run`;
  return `${source}: ${facet} ${value}`;
}
