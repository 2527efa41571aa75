import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { Refusal } from '@/lib/core/errors';
import { probePort } from '../../free-port';
import { errorCode } from '../../system-error';
import { clusterOwner, findPrograms, openToAll } from './find-programs';

export const CLUSTER_USER = 'faultline';

const SETTINGS = {
  listen_addresses: '127.0.0.1',
  unix_socket_directories: '',
  max_connections: '150',
  shared_buffers: '256MB',
  work_mem: '16MB',
  max_wal_size: '2GB',
  random_page_cost: '1.1',
  // Compiling costs more than any of our queries saves by it.
  jit: 'off',
  timezone: 'UTC',
  // A failed statement, and an error's detail, can quote trace text.
  log_min_error_statement: 'panic',
  log_error_verbosity: 'terse',
  log_checkpoints: 'off',
};

const logFile = (folder: string) => path.join(folder, 'postgres.log');
export const clusterPath = (folder: string): string => path.join(folder, 'postgres');

export function lastLogLines(folder: string): string {
  return fs.readFileSync(logFile(folder), 'utf8').trim().split('\n').slice(-4).join('\n');
}

/**
 * Runs a Postgres program on a cluster. Under root the program runs as another user, who may not
 * be able to pass through the folders above the cluster. Rather than open those folders to
 * everyone, we hand it the cluster as an open descriptor, which Linux lets it use as a path.
 */
function run(
  folder: string,
  cluster: string,
  program: string,
  args: (clusterAsSeen: string) => string[],
): ChildProcess {
  const owner = clusterOwner(cluster);
  const byDescriptor = owner.uid && !openToAll(fs.realpathSync(folder));
  const log = fs.openSync(logFile(folder), 'a', 0o600);
  const handle = fs.openSync(cluster, 'r');
  try {
    return spawn(program, args(byDescriptor ? '/proc/self/fd/3/.' : cluster), {
      ...owner,
      cwd: '/',
      // Its own process group: Ctrl-C must not stop it before those who still write to it.
      detached: true,
      env: { PATH: process.env.PATH, LC_ALL: 'C', NODE_ENV: process.env.NODE_ENV },
      stdio: ['ignore', log, log, handle],
    });
  } finally {
    fs.closeSync(log);
    fs.closeSync(handle);
  }
}

function giveToOwner(cluster: string, files: string[]): void {
  const { uid, gid } = clusterOwner(cluster);
  if (uid === undefined || gid === undefined) return;
  for (const file of files) fs.lchownSync(file, uid, gid);
}

/** Builds the cluster aside and renames it, so that a crash or a race never leaves half of one. */
export async function createCluster(folder: string, password: string): Promise<void> {
  const cluster = clusterPath(folder);
  if (fs.existsSync(path.join(cluster, 'PG_VERSION'))) return;
  const initdb = path.join(findPrograms(clusterOwner(cluster)), 'initdb');
  const partial = fs.mkdtempSync(`${cluster}-new-`);
  try {
    fs.writeFileSync(path.join(partial, 'password'), password, { mode: 0o600 });
    giveToOwner(cluster, [partial, path.join(partial, 'password')]);
    const child = run(folder, partial, initdb, (seen) => [
      `--pgdata=${seen}/cluster`,
      `--pwfile=${seen}/password`,
      `--username=${CLUSTER_USER}`,
      '--auth=scram-sha-256',
      '--encoding=UTF8',
      '--locale=C',
      `--lc-ctype=${process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8'}`,
      '--data-checksums',
    ]);
    const [status] = await once(child, 'exit');
    if (status !== 0) {
      throw new Refusal('unavailable', `Could not create the database:\n${lastLogLines(folder)}`);
    }
    fs.renameSync(path.join(partial, 'cluster'), cluster);
  } catch (error) {
    const lostRace = ['ENOTEMPTY', 'EEXIST'].includes(errorCode(error) ?? '');
    if (!lostRace) throw error;
  } finally {
    fs.rmSync(partial, { recursive: true, force: true });
  }
}

/** The port of the last start where it is free, so that running processes find Postgres again. */
async function choosePort(folder: string): Promise<number> {
  const file = path.join(folder, 'postgres.port');
  const last = fs.existsSync(file) ? Number(fs.readFileSync(file, 'utf8')) : 0;
  return probePort(last).catch(() => probePort());
}

export function rememberPort(folder: string, port: number): void {
  fs.writeFileSync(path.join(folder, 'postgres.port'), String(port));
}

export async function launchCluster(folder: string): Promise<ChildProcess> {
  const cluster = clusterPath(folder);
  const major = Number(fs.readFileSync(path.join(cluster, 'PG_VERSION'), 'utf8'));
  const postgres = path.join(findPrograms(clusterOwner(cluster), major), 'postgres');
  // A copy made by root belongs to root. The top folder changes owner last, so that an interrupted
  // change is noticed and done again.
  if (fs.statSync(cluster).uid === 0) {
    const names = fs.readdirSync(cluster, { recursive: true, encoding: 'utf8' });
    giveToOwner(cluster, [...names.map((name) => path.join(cluster, name)), cluster]);
  }
  fs.chmodSync(cluster, 0o700);
  const settings = Object.entries({ ...SETTINGS, port: await choosePort(folder) });
  const child = run(folder, cluster, postgres, (seen) => [
    '-D',
    seen,
    ...settings.flatMap(([name, value]) => ['-c', `${name}=${value}`]),
  ]);
  child.unref();
  await once(child, 'spawn');
  return child;
}
