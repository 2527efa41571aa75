import { mkdir, open, readdir, rename, rm, stat } from 'node:fs/promises';
import path from 'node:path';
import { ignoring } from '../system-error';
import { DIGEST, type BlobStore } from './blob-store';

/** A new name is durable only once the folder that holds it has been flushed. */
export async function flushFolder(folder: string): Promise<void> {
  const handle = await open(folder, 'r');
  await handle.sync().finally(() => handle.close());
}

export function diskStore(root: string): BlobStore {
  const fileOf = (digest: string) => path.join(root, digest.slice(0, 2), digest);
  const size = async (digest: string) =>
    (await stat(fileOf(digest)).catch(ignoring('ENOENT')))?.size ?? null;
  return {
    size,
    async keep(file, { digest }) {
      const folder = path.dirname(fileOf(digest));
      if (await mkdir(folder, { recursive: true })) await flushFolder(root);
      await rename(file, fileOf(digest));
      await flushFolder(folder);
    },
    async open(digest) {
      const handle = await open(fileOf(digest), 'r').catch(ignoring('ENOENT'));
      return handle?.createReadStream() ?? null;
    },
    remove: (digest) => rm(fileOf(digest), { force: true }),
    async *list() {
      const files = await readdir(root, { recursive: true }).catch(ignoring('ENOENT'));
      for (const digest of (files ?? []).map((file) => path.basename(file))) {
        const bytes = DIGEST.test(digest) ? await size(digest) : null;
        if (bytes !== null) yield { digest, size: bytes };
      }
    },
  };
}
