import { randomUUID } from 'node:crypto';
import { mkdir, readdir, rm, stat } from 'node:fs/promises';
import { ignoring } from '../system-error';
import { dataPath } from './paths';

const ABANDONED_AFTER_MS = 24 * 3_600_000;

/** Lends a path on the data folder's disk, for a file or a folder, and removes it afterwards. */
export async function withScratchPath<T>(work: (path: string) => Promise<T>): Promise<T> {
  await mkdir(dataPath('scratch'), { recursive: true, mode: 0o700 });
  const scratch = dataPath('scratch', randomUUID());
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
