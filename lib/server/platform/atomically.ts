import { errorMessage } from '@/lib/core/errors';
import { transaction, type Db } from './db';

const DEADLOCK_TRIES = 3;

/** A transaction that starts again if it is rolled back to end a deadlock. */
export async function atomically<T>(work: (tx: Db) => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await transaction(work);
    } catch (error) {
      if (attempt === DEADLOCK_TRIES || !/deadlock/i.test(errorMessage(error))) throw error;
    }
  }
}
