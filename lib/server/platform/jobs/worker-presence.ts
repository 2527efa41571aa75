/*
 * A worker shows that it is alive by sharing an advisory lock on a connection of its own. The lock
 * goes the moment the worker dies. Postgres also closes that connection once it has been silent for
 * long, so a worker that is frozen or cut off stops counting, while one that is computing does not.
 */
import { outageRefusal } from '../database/outage';
import { withConnection } from '../database/postgres/connect';
import { directUrl, pool } from '../db';
import { log } from '../log';
import { pause } from '../pause';

const WORKER_LOCK = 72707373;
const LONGEST_SILENCE_MS = 3 * 60_000;
const BEATS_IN_A_SILENCE = 18;
const RECONNECT_MS = 1000;

/** Counts as a worker until `signal` aborts. `onCounted` is called each time that it starts to. */
export async function showPresence(
  signal: AbortSignal,
  onCounted: () => void,
  longestSilenceMs = LONGEST_SILENCE_MS,
): Promise<void> {
  do {
    await withConnection(directUrl(), async (client) => {
      const lost = new AbortController();
      client.once('end', () => lost.abort());
      signal.addEventListener('abort', () => lost.abort(), { signal: lost.signal });
      await client.query(`SET idle_session_timeout = ${longestSilenceMs};
        SELECT pg_advisory_lock_shared(${WORKER_LOCK})`);
      onCounted();
      while (!signal.aborted && (await pause(longestSilenceMs / BEATS_IN_A_SILENCE, lost.signal))) {
        await client.query('SELECT 1');
      }
    }).catch((error: unknown) =>
      log.warn({ error: outageRefusal(error) ?? error }, 'the worker cannot show that it is alive'),
    );
  } while (await pause(RECONNECT_MS, signal));
}

/** The workers that are alive, on all servers. */
export async function countWorkers(): Promise<number> {
  const { rows } = await pool().query(
    `SELECT FROM pg_locks
     WHERE locktype = 'advisory' AND classid = 0 AND objid = ${WORKER_LOCK} AND objsubid = 1
       AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`,
  );
  return rows.length;
}
