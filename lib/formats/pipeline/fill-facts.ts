import type { RunFacts } from '../format';

export const FACT_FIELDS = [
  'task',
  'taskId',
  'trial',
  'benchmark',
  'taskCategory',
  'model',
  'agent',
  'versions',
  'tools',
  'outcome',
  'score',
  'finalAnswer',
  'reference',
] as const;

function isEmpty(value: unknown): boolean {
  return value == null || value === '' || value === 'unknown';
}

/** What a second source adds to a run: values for its empty fields, and new metadata keys. */
export function missingFacts(known: RunFacts, given: RunFacts): RunFacts {
  const added: RunFacts = Object.fromEntries(
    FACT_FIELDS.filter((field) => isEmpty(known[field]) && !isEmpty(given[field])).map((field) => [
      field,
      given[field],
    ]),
  );
  const own = known.metadata ?? {};
  const hasNewKey = Object.keys(given.metadata ?? {}).some((key) => !Object.hasOwn(own, key));
  return hasNewKey ? { ...added, metadata: { ...given.metadata, ...own } } : added;
}

/** A warning for a second source that states the opposite outcome. */
export function outcomeConflict(
  known: RunFacts & { sourceId: string },
  given: RunFacts,
): string | undefined {
  if (isEmpty(known.outcome) || isEmpty(given.outcome) || known.outcome === given.outcome) return;
  return `This says that run "${known.sourceId}" ${given.outcome}, but it is already known to have ${known.outcome}. That stands.`;
}
