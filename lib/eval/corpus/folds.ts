import { Refusal } from '@/lib/core/errors';
import { seededRandom, shuffled } from '@/lib/core/random';
import { blindRun, type Example } from '../method';
import type { Case } from './cases';

export type Fold<T = Case> = { train: T[]; test: T[] };

/** Deals whole groups to the folds in a seeded order, so that no task is on both sides. */
export function foldsByTask<T extends { group: string }>(
  items: T[],
  count: number,
  seed: number | string,
  /** Groups with such an item are dealt first, which spreads them evenly. */
  isScarce: (item: T) => boolean = () => true,
): Fold<T>[] {
  const groups = (some: T[]) =>
    shuffled([...new Set(some.map((item) => item.group))].sort(), seededRandom(`folds ${seed}`));
  const order = [...new Set([...groups(items.filter(isScarce)), ...groups(items)])];
  const foldOf = new Map(order.map((group, at) => [group, at % count]));
  return Array.from({ length: Math.min(count, order.length) }, (_, fold) => ({
    train: items.filter((item) => foldOf.get(item.group) !== fold),
    test: items.filter((item) => foldOf.get(item.group) === fold),
  }));
}

export function assertTasksApart({ train, test }: Fold): void {
  const learnt = new Set(train.map((item) => item.group));
  const shared = test.find((item) => learnt.has(item.group));
  if (!shared) return;
  throw new Refusal(
    'invalid',
    `The task of run ${shared.run.sourceId} is in both the training and the test runs. ` +
      'Training and testing on the same task is refused.',
  );
}

export function isTrainable({ run, truth }: Case): boolean {
  return (
    run.source.mayTrain !== false && (truth.kind === 'decisive' || truth.kind === 'successful')
  );
}

export function toExamples(cases: Case[], withReference = false): Example[] {
  return cases.filter(isTrainable).map(({ run, group, truth }) => ({
    run: blindRun(run, withReference),
    group,
    step: truth.kind === 'decisive' ? truth.step : null,
  }));
}
