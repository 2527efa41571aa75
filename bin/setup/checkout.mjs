import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  existsSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

export const root = path.resolve(fileURLToPath(import.meta.url), '../../..');
export const inRoot = (...parts) => path.join(root, ...parts);
export const readText = (file) =>
  existsSync(inRoot(file)) ? readFileSync(inRoot(file), 'utf8') : '';

/** Runs a program in the checkout. Its output goes to standard error: standard output is for results. */
export function run(program, args, env = {}) {
  const { status, error } = spawnSync(program, args, {
    cwd: root,
    env: { ...process.env, ...env },
    stdio: ['ignore', 2, 2],
  });
  if (status !== 0) {
    throw new Error(
      `${[path.basename(program), ...args].join(' ')} failed. ${error?.message ?? ''}`,
    );
  }
}

function filesUnder(entry) {
  const found = statSync(inRoot(entry), { throwIfNoEntry: false });
  if (!found?.isDirectory()) return found ? [entry] : [];
  return readdirSync(inRoot(entry))
    .filter((name) => !/^\.|^generated$|\.test\.tsx?$/.test(name))
    .sort()
    .flatMap((name) => filesUnder(path.join(entry, name)));
}

/** A digest of the sources in these files and folders. Times would not survive a copy or a checkout. */
export function fingerprint(entries) {
  const hash = createHash('sha256');
  for (const file of entries.flatMap(filesUnder)) {
    hash.update(`${file}\0`).update(readFileSync(inRoot(file)));
  }
  return hash.digest('hex');
}

// The lock is a symbolic link to its holder's pid, which is created in one step. It cannot be a
// library's, because it also guards the first install.
const lock = inRoot('.setup-lock');

function holderIsGone() {
  try {
    const pid = Number(readlinkSync(lock));
    return pid === process.pid || !process.kill(pid, 0);
  } catch (error) {
    return error.code === 'ESRCH';
  }
}

/** Two commands started together must not install or build over each other. */
export async function withSetupLock(work) {
  for (let waits = 0; ; waits++) {
    try {
      symlinkSync(String(process.pid), lock);
      break;
    } catch (error) {
      if (error.code !== 'EEXIST') throw error;
      if (waits === 20)
        console.error(`Waiting for another build. If there is none, remove ${lock}.`);
      if (holderIsGone()) rmSync(lock, { force: true });
      else await sleep(100);
    }
  }
  try {
    await work();
  } finally {
    rmSync(lock, { force: true });
  }
}
