import { createHash } from 'node:crypto';
import { open } from 'node:fs/promises';
import type { StoredBlob } from './blob-store';

export type Bytes = Uint8Array | AsyncIterable<Uint8Array | string>;

/** Writes a new file, flushes it, and says what it holds. */
export async function writeHashed(file: string, source: Bytes): Promise<StoredBlob> {
  const hash = createHash('sha256');
  let size = 0;
  const handle = await open(file, 'wx', 0o600);
  try {
    for await (const chunk of source instanceof Uint8Array ? [source] : source) {
      hash.update(chunk);
      size += Buffer.byteLength(chunk);
      await handle.writeFile(chunk);
    }
    await handle.sync();
  } finally {
    await handle.close();
  }
  return { digest: hash.digest('hex'), size };
}
