import type { ChildProcess } from 'node:child_process';
import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type pg from 'pg';
import { errorMessage, Refusal } from '@/lib/core/errors';
import { readSecret } from '../../data-folder';
import { errorCode } from '../../system-error';
import {
  CLUSTER_USER,
  clusterPath,
  createCluster,
  lastLogLines,
  launchCluster,
  rememberPort,
} from './cluster';
import { connect, tryLock } from './connect';

export type Postmaster = { pid: number; port: number; ready: boolean };

const pidFile = (folder: string) => path.join(clusterPath(folder), 'postmaster.pid');

function readIfPresent(file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch (error) {
    if (['ENOENT', 'ESRCH'].includes(errorCode(error) ?? '')) return '';
    throw error;
  }
}

function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

/** A pid that answers signals can also be a zombie, or another program's after a reboot. */
export function isLivePostgres(pid: number): boolean {
  if (!existsSync('/proc/self/stat')) return exists(pid);
  return /^\d+ \(postgres\) [^ZX]/.test(readIfPresent(`/proc/${pid}/stat`));
}

/** A copy of a data folder that was in use has a pid file that names the original's Postgres. */
function servesFolder(pid: number, folder: string): boolean {
  if (!isLivePostgres(pid)) return false;
  try {
    const [theirs, ours] = [statSync(`/proc/${pid}/cwd`), statSync(clusterPath(folder))];
    return theirs.dev === ours.dev && theirs.ino === ours.ino;
  } catch {
    // Not every system tells us where another process works.
    return true;
  }
}

/** The lines of postmaster.pid are listed in Postgres's src/include/utils/pidfile.h. */
export function runningPostmaster(folder: string): Postmaster | null {
  const lines = readIfPresent(pidFile(folder)).split('\n');
  const pid = Number(lines[0]);
  if (!(pid > 0) || !servesFolder(pid, folder)) return null;
  return { pid, port: Number(lines[3]), ready: lines[7]?.trim() === 'ready' };
}

/** Postgres clears a stale pid file itself, unless the pid in it still answers signals. */
export function clearMisleadingPidFile(folder: string): void {
  const pid = parseInt(readIfPresent(pidFile(folder)));
  if (pid > 0 && exists(pid) && !servesFolder(pid, folder))
    rmSync(pidFile(folder), { force: true });
}

/** Every process that uses the cluster holds this lock shared; the last to leave stops it. */
const IN_USE_LOCK = 72707370;
/** Straight after a kill, the old backends hold the shared memory for a moment. */
const LAUNCH_ATTEMPTS = 12;
const TIMEOUT_MS = 5 * 60_000;

export type PrivatePostgres = {
  url: string;
  /** Lasts as long as this process's hold on the cluster, and ends if Postgres dies. */
  session: pg.Client;
  release(): Promise<void>;
};

async function ensureRunning(folder: string): Promise<Postmaster> {
  let child: ChildProcess | undefined;
  let attempts = 0;
  for (const deadline = Date.now() + TIMEOUT_MS; Date.now() < deadline; await sleep(25)) {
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
    const deadline = Date.now() + TIMEOUT_MS;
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

/** A throwaway cluster for tests and schema tools. It trades durability for speed. */
export async function startScratchPostgres(): Promise<{ url: string; stop(): Promise<void> }> {
  const folder = await mkdtemp(path.join(tmpdir(), 'faultline-scratch-'));
  const { url, session, release } = await holdPrivatePostgres(folder);
  await session.query('ALTER SYSTEM SET fsync = off');
  await session.query('SELECT pg_reload_conf()');
  return {
    url,
    async stop() {
      await release();
      await rm(folder, { recursive: true, force: true });
    },
  };
}
