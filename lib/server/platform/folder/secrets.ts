import { randomBytes, randomUUID } from 'node:crypto';
import { link, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { ignoring } from '../system-error';

/** The file that holds a secret, made on first use. Of two processes that race, one value wins. */
export async function secretFile(folder: string, name: string): Promise<string> {
  const file = path.join(folder, 'secrets', name);
  if (await readFile(file, 'utf8').catch(ignoring('ENOENT'))) return file;
  await mkdir(path.dirname(file), { recursive: true, mode: 0o700 });
  const draft = `${file}.${randomUUID()}`;
  try {
    await writeFile(draft, randomBytes(32).toString('hex'), { mode: 0o600, flush: true });
    await link(draft, file).catch(ignoring('EEXIST'));
  } finally {
    await rm(draft, { force: true });
  }
  return file;
}

export async function readSecret(folder: string, name: string): Promise<string> {
  return (await readFile(await secretFile(folder, name), 'utf8')).trim();
}
