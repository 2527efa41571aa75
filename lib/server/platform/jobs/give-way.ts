import { setTimeout as sleep } from 'node:timers/promises';
import { db } from '../db';

const REST_FOR_WORK = 2;
const LONGEST_REST_MS = 2000;

/** Several reviews and drafts have been written in the last few seconds, on any server. */
async function peopleAreBusy(): Promise<boolean> {
  const [row] = await db().$queryRaw<{ busy: boolean }[]>`
    SELECT count(*) >= 10 AS busy
    FROM (SELECT action, "createdAt" FROM "AuditEntry" ORDER BY id DESC LIMIT 30) latest
    WHERE action IN ('draft.save', 'review.submit') AND "createdAt" > now() - interval '5 s'`;
  return row?.busy ?? false;
}

/**
 * A job's priority does not reach the queries that Postgres runs for it. Called between units of
 * work, this rests for twice as long as the last one took, but only while the server is busy.
 */
export function createPacer(): () => Promise<void> {
  let since = performance.now();
  return async () => {
    const worked = performance.now() - since;
    if (await peopleAreBusy()) await sleep(Math.min(LONGEST_REST_MS, REST_FOR_WORK * worked));
    since = performance.now();
  };
}
