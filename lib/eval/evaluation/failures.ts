// A method that cannot run is refused before the work starts. One that fails later is left out.
import { errorMessage, Refusal } from '@/lib/core/errors';
import type { Report } from '@/lib/core/evaluation/report';
import { assertTasksApart, isTrainable, type Fold } from '../corpus/folds';
import type { Method } from '../method';

export function checkFolds(methods: Method[], folds: Fold[]): void {
  folds.forEach(assertTasksApart);
  const names = methods.filter((method) => method.needsLabels).map(({ name }) => name);
  const canLearn = ({ train }: Fold): boolean =>
    train.some((item) => item.truth.kind === 'decisive' && isTrainable(item));
  if (!names.length || folds.every(canLearn)) return;
  throw new Refusal(
    'invalid',
    `There is nothing to learn from for ${names.join(', ')}: training needs runs with a decisive ` +
      'label, from a source that allows it, and of other tasks than those being scored. ' +
      `Leave ${names.length > 1 ? 'them' : 'it'} out to score the other methods.`,
  );
}

interface FailureLog {
  failed: Report['failed'];
  /** Work reports through this, so that a stop is not taken for a failure. */
  progress(stage: string): Promise<void>;
  /** Records a failure instead of throwing it. */
  attempt<T>(name: string, work: () => Promise<T>): Promise<T | undefined>;
}

/** `report` may throw to stop the evaluation. */
export function failureLog(report: (stage: string) => void | Promise<void>): FailureLog {
  const failed: Report['failed'] = [];
  let stopped = false;

  async function progress(stage: string): Promise<void> {
    try {
      await report(stage);
    } catch (error) {
      stopped = true;
      throw error;
    }
  }

  async function attempt<T>(name: string, work: () => Promise<T>): Promise<T | undefined> {
    try {
      return await work();
    } catch (error) {
      if (stopped) throw error;
      // Cancelling also ends a model's requests, which then fail before any progress is reported.
      await progress(name);
      failed.push({ name, reason: errorMessage(error) });
      return undefined;
    }
  }
  return { failed, progress, attempt };
}

export function failureWarning({ name, reason }: Report['failed'][number]): string {
  return `${name} failed, so this report leaves it out. ${reason}`;
}
