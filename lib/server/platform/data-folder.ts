import { randomBytes, randomUUID } from 'node:crypto';
import { link, mkdir, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { Refusal } from '@/lib/core/errors';
import { ignoring } from './system-error';

/** The folder that holds package.json. bin/faultline.mjs sets it; tests and Next run inside it. */
export function appRoot(): string {
  return process.env.FAULTLINE_ROOT ?? process.cwd();
}

/** An installed package keeps its data outside node_modules, which an upgrade would empty. */
export function dataFolder(): string {
  const { FAULTLINE_DATA, XDG_DATA_HOME } = process.env;
  if (FAULTLINE_DATA) return path.resolve(/* turbopackIgnore: true */ FAULTLINE_DATA);
  if (!appRoot().split(path.sep).includes('node_modules')) {
    return path.join(/* turbopackIgnore: true */ appRoot(), '.faultline');
  }
  const shared =
    XDG_DATA_HOME || path.join(/* turbopackIgnore: true */ homedir(), '.local', 'share');
  return path.join(/* turbopackIgnore: true */ shared, 'faultline');
}

export function dataPath(...parts: string[]): string {
  return path.join(/* turbopackIgnore: true */ dataFolder(), ...parts);
}

/** These show which user runs Faultline. The data folder itself may be a mount that root owns. */
const OWN_FOLDERS = ['secrets', 'blobs'];

/** Files that root stored there could not be read by the server, nor by its backups. */
export async function refuseRootInOthersFolder(): Promise<void> {
  if (process.getuid?.() !== 0) return;
  for (const name of OWN_FOLDERS) {
    // Whoever goes on to use the folder reports why it cannot be read.
    const uid = (await stat(dataPath(name)).catch(() => null))?.uid;
    if (!uid) continue;
    throw new Refusal(
      'conflict',
      `The data folder ${dataFolder()} belongs to user ${uid}, who could not read what root stores there. Run this as that user: sudo -u '#${uid}' faultline ...`,
    );
  }
}

/** The file that holds a secret, made on first use. Of two processes that race, one value wins. */
export async function secretFile(folder: string, name: string): Promise<string> {
  const file = path.join(folder, 'secrets', name);
  if (await readFile(file, 'utf8').catch(ignoring('ENOENT'))) return file;
  await mkdir(path.dirname(file), { recursive: true, mode: 0o700 });
  const partial = `${file}.${randomUUID()}`;
  try {
    await writeFile(partial, randomBytes(32).toString('hex'), { mode: 0o600, flush: true });
    await link(partial, file).catch(ignoring('EEXIST'));
  } finally {
    await rm(partial, { force: true });
  }
  return file;
}

export async function readSecret(folder: string, name: string): Promise<string> {
  return (await readFile(await secretFile(folder, name), 'utf8')).trim();
}

const ABANDONED_AFTER_MS = 24 * 3_600_000;

/** A path on the data folder's disk, for a file or a folder that the caller will remove. */
export async function newScratchPath(): Promise<string> {
  await mkdir(dataPath('scratch'), { recursive: true, mode: 0o700 });
  return dataPath('scratch', randomUUID());
}

/** Lends a scratch path, and removes it afterwards. */
export async function withScratchPath<T>(work: (path: string) => Promise<T>): Promise<T> {
  const scratch = await newScratchPath();
  try {
    return await work(scratch);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** Removes what killed processes left behind. */
export async function clearAbandonedScratch(): Promise<void> {
  for (const name of (await readdir(dataPath('scratch')).catch(ignoring('ENOENT'))) ?? []) {
    const entry = await stat(dataPath('scratch', name)).catch(ignoring('ENOENT'));
    if (entry && Date.now() - entry.mtimeMs > ABANDONED_AFTER_MS) {
      await rm(dataPath('scratch', name), { recursive: true, force: true });
    }
  }
}

/** Protects sign-in cookies and the keys of model endpoints. It is in no backup. */
export async function serverSecret(): Promise<string> {
  return process.env.NEXTAUTH_SECRET || readSecret(dataFolder(), 'auth-secret');
}
