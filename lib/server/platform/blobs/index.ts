import { createHash } from 'node:crypto';
import { open } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { Refusal } from '@/lib/core/errors';
import { dataPath, withScratchPath } from '../data-folder';
import { DIGEST, type BlobStore, type StoredBlob } from './blob-store';
import { diskStore } from './disk-store';
import { s3Store } from './s3-store';

/** The bucket in FAULTLINE_S3_BUCKET, else the data folder. */
export function blobStore(): BlobStore {
  const bucket = process.env.FAULTLINE_S3_BUCKET;
  return bucket ? s3Store(bucket) : diskStore(dataPath('blobs'));
}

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

export type { StoredBlob };

/**
 * Stores bytes under their SHA-256. A source that fails part-way stores nothing. Outside a job,
 * keep removal out until a row uses the blob: see `removal.ts`.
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
