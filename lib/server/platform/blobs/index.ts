import { createHash } from 'node:crypto';
import { open } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { Refusal } from '@/lib/core/errors';
import { dataPath, withScratchPath } from '../data-folder';
import { pool } from '../db';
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

function store(source: Bytes, before?: (digest: string) => Promise<void>): Promise<StoredBlob> {
  // A stream that fails before we start to read it must reject this call, not end the process.
  if (source instanceof Readable) source.on('error', () => undefined);
  return withScratchPath(async (file) => {
    const blob = await writeHashed(file, source);
    await before?.(blob.digest);
    await blobStore().keep(file, blob);
    return blob;
  });
}

/** Committed apart from the caller's transaction, so that it outlasts a rollback or a crash. */
async function noteAsUnused(digest: string): Promise<void> {
  await pool().query('INSERT INTO "DroppedBlob" (digest) VALUES ($1)', [digest]);
}

/**
 * Stores bytes under their SHA-256. A source that fails part-way stores nothing, and a new blob that
 * no row comes to use is removed. Outside a job, keep removal out until one does: see `removal.ts`.
 */
export async function putBlob(source: Bytes): Promise<StoredBlob> {
  if (source instanceof Uint8Array) {
    const digest = createHash('sha256').update(source).digest('hex');
    const size = await blobSize(digest);
    if (size === source.length) return { digest, size };
    return store(source, size === null ? noteAsUnused : undefined);
  }
  return store(source, async (digest) => {
    // A blob that is there already may be another database's.
    if (!(await hasBlob(digest))) await noteAsUnused(digest);
  });
}

/** Stores a backup's blob. The database is not there yet, so nothing is noted in it. */
export function restoreBlob(source: Bytes): Promise<StoredBlob> {
  return store(source);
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
