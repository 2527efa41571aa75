import type { ChildProcess } from 'node:child_process';
import { mkdir } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type pg from 'pg';
import { errorMessage, Refusal } from '@/lib/core/errors';
import { readSecret } from '../../data-folder';
import { errorCode } from '../../system-error';
import { CLUSTER_USER, createCluster, lastLogLines, launchCluster, rememberPort } from './cluster';
import { connect, tryLock } from './connect';
import {
  clearMisleadingPidFile,
  isLivePostgres,
  runningPostmaster,
  type Postmaster,
} from './postmaster';

/** Every process that uses the cluster holds this lock shared; the last to leave stops it. */
const IN_USE_LOCK = 72707370;
/** Straight after a kill, the old backends hold the shared memory for a moment. */
const LAUNCH_ATTEMPTS = 12;
const PATIENCE_MS = 5 * 60_000;

export type PrivatePostgres = {
  url: string;
  /** Lasts as long as this process's hold on the cluster, and ends if Postgres dies. */
  session: pg.Client;
  release(): Promise<void>;
};

async function ensureRunning(folder: string): Promise<Postmaster> {
  let child: ChildProcess | undefined;
  let attempts = 0;
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(25)) {
    const running = runningPostmaster(folder);
    if (running?.ready) {
      if (running.pid === child?.pid) rememberPort(folder, running.port);
      return running;
    }
    if (running || (child && child.exitCode === null && child.signalCode === null)) continue;
    if (attempts === LAUNCH_ATTEMPTS) break;
    await sleep(attempts++ * 150);
    if (runningPostmaster(folder)) continue;
    clearMisleadingPidFile(folder);
    child = await launchCluster(folder);
  }
  throw new Refusal('unavailable', `Postgres did not start in ${folder}:\n${lastLogLines(folder)}`);
}

async function stopIfLast(session: pg.Client, pid: number): Promise<void> {
  // The lock is held until Postgres is told to stop, so nobody joins a cluster that is going down.
  const last = await session
    .query('SELECT pg_advisory_unlock_all()')
    .then(() => tryLock(session, IN_USE_LOCK))
    .catch(() => false);
  if (last) {
    process.kill(pid, 'SIGINT');
    const deadline = Date.now() + PATIENCE_MS;
    while (isLivePostgres(pid) && Date.now() < deadline) await sleep(15);
  }
  await session.end();
}

/** Starts the data folder's own Postgres, or joins it if another process already has. */
export async function holdPrivatePostgres(folder: string): Promise<PrivatePostgres> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const password = await readSecret(folder, 'postgres-password');
  await createCluster(folder, password);
  for (let attempt = 1; ; attempt++) {
    const { pid, port } = await ensureRunning(folder);
    const url = `postgresql://${CLUSTER_USER}:${password}@127.0.0.1:${port}/postgres`;
    try {
      const session = await connect(url);
      await session.query('SELECT pg_advisory_lock_shared($1)', [IN_USE_LOCK]);
      return { url, session, release: () => stopIfLast(session, pid) };
    } catch (error) {
      // Postgres is recovering from a crash, or its last user stopped it as we arrived.
      if (attempt < 150 && errorCode(error) !== '28P01') await sleep(200);
      else throw new Refusal('unavailable', `Postgres in ${folder}: ${errorMessage(error)}`);
    }
  }
}
