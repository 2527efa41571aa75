import { isIPv6 } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type pg from 'pg';
import { errorMessage, Refusal } from '@/lib/core/errors';
import { blobStore } from '../platform/blobs';
import { dataFolder, refuseRootInOthersFolder, serverSecret } from '../platform/data-folder';
import { warnOfFewConnections } from '../platform/database/connection-budget';
import { migrate } from '../platform/database/migrate';
import { openDatabase, type OpenDatabase } from '../platform/database/open-database';
import { isDatabaseDown } from '../platform/database/outage';
import { tryLock } from '../platform/database/postgres/connect';
import { directUrl, disconnect } from '../platform/db';
import { probePort } from '../platform/free-port';
import { log } from '../platform/log';
import { pause, untilAborted } from '../platform/pause';
import { errorCode } from '../platform/system-error';
import { taskLimits } from '../platform/tasks/task-pool';
import { supervise } from './processes';
import type { WebOptions } from './run-web';
import { forgetRunningServer, noteRunningServer } from './running-server';

const SERVER_LOCK = 72707371;
/** A server that was killed a moment ago takes up to a second or two to free its port and lock. */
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

/** Only one server may use a data folder's database. A crash releases the lock with its connection. */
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

const REOPEN_MS = 2000;

function browserUrl({ host, port }: WebOptions): string {
  if (['0.0.0.0', '::'].includes(host)) return `http://localhost:${port}`;
  return `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

async function startProcesses({ port, host, dev }: WebOptions) {
  const env = {
    FAULTLINE_DATA: dataFolder(),
    FAULTLINE_SUPERVISED: 'true',
    NODE_ENV: dev ? 'development' : 'production',
    NEXT_TELEMETRY_DISABLED: '1',
    // Next would read .env for itself, and the web process would then disagree with the worker.
    __NEXT_PROCESSED_ENV: 'true',
    NEXT_MANUAL_SIG_HANDLE: 'true',
    NEXTAUTH_SECRET: await serverSecret(),
    // With no fixed address, next-auth takes the one that each request came to.
    ...(process.env.NEXTAUTH_URL ? {} : { AUTH_TRUST_HOST: 'true' }),
    ...(dev ? { FAULTLINE_LOG_ERROR_MESSAGES: 'true' } : {}),
  };
  const web = supervise(
    ['web', `--port=${port}`, `--host=${host}`, ...(dev ? ['--dev'] : [])],
    env,
  );
  const worker = supervise(['worker'], env);
  // Whoever is told that the server is up must find it ready. Reviewing needs no worker, though, so
  // one that fails to start is only tried again.
  const ready = Promise.all([web.ready, worker.ready.catch(() => undefined)]);
  ready.catch(() => undefined);
  return { ready, stop: () => Promise.all([web.stop(), worker.stop()]) };
}

/** Resolves to true if the private Postgres dies, and to false when we are asked to stop. */
function databaseDies({ session }: OpenDatabase, signal: AbortSignal): Promise<boolean> {
  const died = new Promise<void>((resolve) => {
    session?.once('end', resolve).query('SELECT 1').catch(resolve);
  });
  return Promise.race([died, untilAborted(signal)]).then(() => !signal.aborted);
}

async function reopen(signal: AbortSignal): Promise<OpenDatabase | null> {
  log.error({}, 'the database stopped; starting it again');
  do {
    try {
      return await openDatabase(undefined);
    } catch (error) {
      log.error({ error }, 'the database did not start');
    }
  } while (await pause(REOPEN_MS, signal));
  return null;
}

/**
 * Runs the database, the web process and the worker until `signal` aborts, and starts again any
 * that dies. `onReady` can use the database.
 */
export async function runServer(
  asked: WebOptions,
  signal: AbortSignal,
  onReady: (url: string) => Promise<void>,
): Promise<void> {
  await refuseRootInOthersFolder();
  // A wrong limit is named here, where the operator is looking.
  const limits = taskLimits();
  let database = await openDatabase(process.env.DATABASE_URL);
  let processes: Awaited<ReturnType<typeof startProcesses>> | undefined;
  try {
    if (database.session) await claimDataFolder(database.session);
    const options = { ...asked, port: await claimPort(asked.port, asked.host) };
    // Wrong S3 settings should stop the start, not someone's first upload.
    await blobStore().check?.();
    process.env.DATABASE_URL = database.url;
    await migrate(directUrl());
    // Behind a pooler, it is the pooler's own limit that counts.
    if (directUrl() === database.url) await warnOfFewConnections(database.url, limits.processes);
    if (signal.aborted) return;
    processes = await startProcesses(options);
    await Promise.race([processes.ready, untilAborted(signal)]);
    if (signal.aborted) return;
    await noteRunningServer(browserUrl(options));
    await onReady(browserUrl(options)).finally(disconnect);

    while (await databaseDies(database, signal)) {
      const reopened = await reopen(signal);
      if (!reopened) return;
      database = reopened;
      if (database.session) await claimDataFolder(database.session).catch(unlessDatabaseDown);
      if (database.url === process.env.DATABASE_URL) continue;
      process.env.DATABASE_URL = database.url;
      await processes.stop();
      processes = await startProcesses(options);
    }
  } finally {
    await processes?.stop();
    if (processes) await forgetRunningServer();
    await database.release();
  }
}

function unlessDatabaseDown(error: unknown): void {
  if (!isDatabaseDown(error)) throw error;
}
