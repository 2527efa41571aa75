import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { Refusal } from '@/lib/core/errors';
import { bundledPrograms } from './bundled-programs';
import type { Owner } from './owner';

export const OLDEST_POSTGRES = 15;

/** Where packagers put Postgres without adding it to PATH: a parent, and its children's names. */
const OFF_PATH: [string, RegExp][] = [
  ['/usr/lib/postgresql', /^\d+$/],
  ['/usr', /^pgsql-\d+$/],
  ['/opt/homebrew/opt', /^postgresql/],
  ['/usr/local/opt', /^postgresql/],
  ['/Applications/Postgres.app/Contents/Versions', /^\d+$/],
];

function installedFolders(): string[] {
  const offPath = OFF_PATH.filter(([parent]) => existsSync(parent)).flatMap(([parent, pattern]) =>
    readdirSync(parent)
      .filter((name) => pattern.test(name))
      .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
      .map((name) => path.join(parent, name, 'bin')),
  );
  return [...(process.env.PATH ?? '').split(path.delimiter), ...offPath]
    .filter((folder) => ['initdb', 'postgres'].every((name) => existsSync(path.join(folder, name))))
    .map((folder) => path.dirname(realpathSync(path.join(folder, 'postgres'))));
}

function majorVersion(folder: string, owner: Owner): number {
  try {
    const options = { encoding: 'utf8', cwd: '/', stdio: 'pipe', ...owner } as const;
    return Number(
      /\) (\d+)/.exec(execFileSync(path.join(folder, 'postgres'), ['-V'], options))?.[1],
    );
  } catch {
    return NaN;
  }
}

/** The folder of `initdb` and `postgres`. An existing cluster needs the `major` that made it. */
export function findPrograms(owner: Owner, major?: number): string {
  const fits = (folder: string) => {
    const found = majorVersion(folder, owner);
    return major ? found === major : found >= OLDEST_POSTGRES;
  };
  const chosen = process.env.FAULTLINE_POSTGRES_BIN;
  const installed = chosen === 'bundled' ? [] : chosen ? [chosen] : installedFolders();
  const found = installed.find(fits);
  if (found) return found;
  const bundled = chosen && chosen !== 'bundled' ? null : bundledPrograms(owner);
  if (bundled && fits(bundled)) return bundled;
  const where = chosen ? `in FAULTLINE_POSTGRES_BIN (${chosen})` : 'on this machine';
  throw new Refusal(
    'unavailable',
    major
      ? `This data folder was made by Postgres ${major}, which is not ${where}. Install Postgres ${major}, or point FAULTLINE_POSTGRES_BIN at its programs. To change version, use faultline backup and restore.`
      : `There is no Postgres ${OLDEST_POSTGRES} or later ${where}. Install one, or set DATABASE_URL.`,
  );
}
