import { setTimeout as sleep } from 'node:timers/promises';
import { pool } from '../db';

const PATIENCE_MS = 3000;

export function databaseAnswers(): Promise<boolean> {
  const answer = pool()
    .query('SELECT 1')
    .then(
      () => true,
      () => false,
    );
  return Promise.race([answer, sleep(PATIENCE_MS, false, { ref: false })]);
}
