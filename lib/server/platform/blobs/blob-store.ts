import type { Readable } from 'node:stream';

/** `digest` is the SHA-256 of the bytes, in lower-case hex. */
export type StoredBlob = { digest: string; size: number };

export interface BlobStore {
  /** Refuses if the settings are wrong, so that nobody's upload is the first to find out. */
  check?(): Promise<void>;
  /** Takes over a finished, flushed file. Once it resolves, the blob survives a crash. */
  keep(file: string, blob: StoredBlob): Promise<void>;
  open(digest: string): Promise<Readable | null>;
  size(digest: string): Promise<number | null>;
  /** Does nothing if there is no such blob. */
  remove(digest: string): Promise<void>;
  list(): AsyncIterable<StoredBlob>;
}

export const DIGEST = /^[0-9a-f]{64}$/;
