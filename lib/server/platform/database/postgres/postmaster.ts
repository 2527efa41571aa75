import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { errorCode } from '../../system-error';
import { clusterPath } from './cluster';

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
