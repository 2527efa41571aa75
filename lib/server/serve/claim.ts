import { setTimeout as sleep } from 'node:timers/promises';
import type pg from 'pg';
import { errorMessage, Refusal } from '@/lib/core/errors';
import { dataFolder } from '../platform/data-folder';
import { tryLock } from '../platform/database/postgres/connect';
import { probePort } from '../platform/free-port';
import { errorCode } from '../platform/system-error';

const SERVER_LOCK = 72707371;
/** A server that was killed a moment ago takes up to a second or two to let go. */
const TRIES = 12;
const RETRY_MS = 200;

/** Resolves to the port, which is a free one when 0 was asked for. */
export async function claimPort(port: number, host: string): Promise<number> {
  for (let tries = 1; ; tries++) {
    try {
      return await probePort(port, host);
    } catch (error) {
      if (errorCode(error) !== 'EADDRINUSE') {
        throw new Refusal(
          'invalid',
          `Cannot listen on ${host}, port ${port} (${errorMessage(error)}). Choose another with --host or --port.`,
        );
      }
      if (tries === TRIES) {
        throw new Refusal(
          'conflict',
          `Port ${port} is in use. Stop the program that has it, or choose another port with --port or PORT.`,
        );
      }
      await sleep(RETRY_MS);
    }
  }
}

/** One server to a private database. The lock goes with its session, so a crash leaves none stale. */
export async function claimDataFolder(session: pg.Client): Promise<void> {
  for (let tries = 0; tries < TRIES; tries++) {
    if (await tryLock(session, SERVER_LOCK)) {
      await session.query(`SET application_name = 'process ${process.pid}'`);
      return;
    }
    await sleep(RETRY_MS);
  }
  const { rows } = await session.query<{ name: string }>(
    `SELECT application_name AS name FROM pg_locks JOIN pg_stat_activity USING (pid)
     WHERE locktype = 'advisory' AND objid = $1 AND granted`,
    [SERVER_LOCK],
  );
  throw new Refusal(
    'conflict',
    `The data folder ${dataFolder()} is in use by another Faultline server (${rows[0]?.name ?? 'just stopped'}). Stop that one, or set FAULTLINE_DATA to another folder.`,
  );
}
