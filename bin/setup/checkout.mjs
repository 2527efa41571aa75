import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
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
