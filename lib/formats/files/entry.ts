import { createReadStream } from 'node:fs';
import type { Readable } from 'node:stream';
import { decodeText, textDecoder } from '@/lib/core/decode-text';
import { LIMITS, tooLarge } from '../limits';

/** Bytes with a name: a file on disk, an upload, or a member of an archive. */
export interface Entry {
  /** With forward slashes, as shown to the user. */
  path: string;
  size: number;
  open(): Readable | Promise<Readable>;
  /** Where it is on disk, when it is. */
  location?: string;
  /** The outermost archive that it came out of. */
  archive?: Entry;
}

export function diskEntry(path: string, location: string, size: number): Entry {
  return {
    path,
    location,
    size,
    open: () => createReadStream(location, { highWaterMark: 1 << 18 }),
  };
}

export async function* chunksOf(entry: Entry): AsyncGenerator<Buffer> {
  yield* (await entry.open()) as AsyncIterable<Buffer>;
}

/** Up to `length` bytes from the start of a file. */
export async function firstBytes(entry: Entry, length: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunksOf(entry)) {
    chunks.push(chunk);
    size += chunk.length;
    if (size >= length) break;
  }
  return Buffer.concat(chunks, Math.min(size, length));
}

export async function readBytes(entry: Entry, limit: number): Promise<Buffer> {
  if (entry.size > limit) throw tooLarge('The file', limit);
  return firstBytes(entry, Infinity);
}

export async function readText(entry: Entry): Promise<string> {
  return decodeText(await readBytes(entry, LIMITS.recordBytes));
}

/** A character that the end of the file cuts in two is dropped, so that a cut log still reads. */
export async function* textChunks(entry: Entry): AsyncGenerator<string> {
  const decode = textDecoder();
  for await (const chunk of chunksOf(entry)) yield decode(chunk);
}
