import { createHash } from 'node:crypto';
import { Readable } from 'node:stream';
import { Refusal } from '@/lib/core/errors';
import { withScratchPath } from '../data-folder';
import { DIGEST, type StoredBlob } from './blob-store';
import { blobStore } from './choose-store';
import { writeHashed, type Bytes } from './write-hashed';

export type { StoredBlob };

/**
 * Stores bytes under their SHA-256. A source that fails part-way stores nothing. Outside a job,
 * hold the blobs until a row names this one: see `hold-blobs.ts`.
 */
export async function putBlob(source: Bytes): Promise<StoredBlob> {
  if (source instanceof Uint8Array) {
    const digest = createHash('sha256').update(source).digest('hex');
    if ((await blobSize(digest)) === source.length) return { digest, size: source.length };
  }
  // A stream that fails before we start to read it must reject this call, not end the process.
  if (source instanceof Readable) source.on('error', () => undefined);
  return withScratchPath(async (file) => {
    const blob = await writeHashed(file, source);
    await blobStore().keep(file, blob);
    return blob;
  });
}

/** The stream fails with a `not_found` refusal if there is no such blob. */
export function readBlob(digest: string): Readable {
  async function* chunks() {
    const stream = DIGEST.test(digest) ? await blobStore().open(digest) : null;
    if (!stream) throw new Refusal('not_found', `The stored file ${digest} is missing.`);
    yield* stream;
  }
  return Readable.from(chunks(), { objectMode: false });
}

export async function blobSize(digest: string): Promise<number | null> {
  return DIGEST.test(digest) ? blobStore().size(digest) : null;
}

export async function hasBlob(digest: string): Promise<boolean> {
  return (await blobSize(digest)) !== null;
}
