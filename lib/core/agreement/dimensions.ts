import { z } from 'zod';
import { isMemberKey } from '../protocol/reviewer-key';
import { keyName } from '../run-table/keys';
import { LENGTH_BANDS, LENGTH_NAMES, lengthBand } from '../trace/length';
import { classNames, comparableKeys } from './class-keys';
import { fieldGroupName, NO_VALUE, RARE_VALUES } from './field-groups';
import type { Comparison, Glossary } from './records';

export const DIMENSION_NAMES = {
  length: 'Run length',
  benchmark: 'Benchmark',
  model: 'Agent model',
  pair: 'Pair of reviewers',
  class: 'Failure class',
  batch: 'Batch',
  guideline: 'Guideline version',
  day: 'Day',
  week: 'Week',
  /** Any other field or metadata key, which is named beside it. */
  field: 'Field',
} as const;
export type Dimension = keyof typeof DIMENSION_NAMES;
export const dimensionSchema = z.enum(Object.keys(DIMENSION_NAMES) as Dimension[]);

/** The field of the runs by which a dimension groups, if it does. */
export function fieldOf({ by, field }: { by?: Dimension; field?: string }): string | undefined {
  if (by === 'field') return field;
  return by === 'benchmark' || by === 'model' ? by : undefined;
}

export function dimensionName(by: Dimension, field?: string): string {
  return by === 'field' && field !== undefined ? keyName(field) : DIMENSION_NAMES[by];
}

export interface Group {
  key: string;
  name: string;
  pairs: Comparison[];
}

/** The key of the pairs that have no batch, no date, or no class to compare. */
const NONE = NO_VALUE;
const DAY = 86_400_000;

/**
 * Days since the epoch, in UTC, when the pair's later review was first submitted. An imported label
 * has only the time of its import, which says nothing of when it was made, so it gives no day.
 */
function dayOf({ a, b }: Comparison): number | undefined {
  const times = [a, b].flatMap((one) => (isMemberKey(one.reviewer) ? one.submittedAt : []));
  return times.length ? Math.floor(Math.max(...times) / DAY) : undefined;
}

function keysOf(
  pair: Comparison,
  by: Dimension,
  { taxonomies, field }: Glossary,
): (string | number)[] {
  const { run, a, b } = pair;
  switch (by) {
    case 'length':
      return [lengthBand(run.stepCount)];
    case 'benchmark':
    case 'model':
    case 'field':
      return field?.get(run.key) ?? [NONE];
    case 'pair':
      return [JSON.stringify([a.reviewer, b.reviewer])];
    case 'class':
      // A pair is listed under each class that either reviewer named. Listing only pairs with the
      // same class would inflate agreement.
      return [...new Set(comparableKeys(a, b, taxonomies) ?? [NONE])];
    case 'batch':
      return [run.batch === null ? NONE : `batch:${run.batch}`];
    case 'guideline': {
      const versions = [a.guidelineVersion, b.guidelineVersion].filter((v) => v !== null);
      return [[...new Set(versions)].sort((x, y) => x - y).join(' and ') || NONE];
    }
    case 'day':
      return [dayOf(pair) ?? NONE];
    case 'week': {
      const day = dayOf(pair);
      // Day 0 was a Thursday, and weeks start on Monday.
      return [day === undefined ? NONE : day - ((day + 3) % 7)];
    }
  }
}

function namer(by: Dimension, keys: string[], glossary: Glossary): (key: string) => string {
  switch (by) {
    case 'length':
      return (key) => LENGTH_NAMES[key] ?? key;
    case 'benchmark':
    case 'model':
    case 'field':
      return fieldGroupName;
    case 'pair':
      return (key) => (JSON.parse(key) as string[]).map(glossary.reviewerName).join(' and ');
    case 'class': {
      const classes = keys.filter((key) => key !== NONE);
      const names = classNames(classes, glossary.taxonomies);
      return (key) => names.get(key) ?? 'No classes to compare';
    }
    case 'batch':
      return (key) => (key === NONE ? 'No batch' : key.slice('batch:'.length));
    case 'guideline':
      return (key) =>
        key === NONE ? 'No version' : `${key.includes(' ') ? 'Versions' : 'Version'} ${key}`;
    case 'day':
    case 'week':
      return (key) => (key === NONE ? 'No date' : key);
  }
}

const collator = new Intl.Collator('en', { numeric: true });

export function byName(x: Omit<Group, 'pairs'>, y: Omit<Group, 'pairs'>): number {
  return collator.compare(x.name, y.name) || (x.key < y.key ? -1 : 1);
}

/** Splits pairs into named groups, in the order in which they are shown. */
export function groupPairs(
  pairs: readonly Comparison[],
  by: Dimension,
  glossary: Glossary,
): Group[] {
  const members = new Map<string | number, Comparison[]>();
  for (const pair of pairs) {
    for (const key of keysOf(pair, by, glossary)) {
      const group = members.get(key);
      if (group) group.push(pair);
      else members.set(key, [pair]);
    }
  }
  const groups = [...members].map(([key, grouped]) => ({
    key: typeof key === 'number' ? new Date(key * DAY).toISOString().slice(0, 10) : key,
    pairs: grouped,
  }));
  const keys = groups.map(({ key }) => key);
  const name = namer(by, keys, glossary);
  const rank = ({ key }: Group) =>
    by === 'length'
      ? LENGTH_BANDS.findIndex((band) => band === key)
      : [RARE_VALUES, NONE].indexOf(key);
  return groups
    .map((group) => ({ ...group, name: name(group.key) }))
    .sort((x, y) => rank(x) - rank(y) || byName(x, y));
}
