import { createReadStream } from 'node:fs';
import type { Readable } from 'node:stream';
import { tooLarge } from '../limits';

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

export async function readBytes(entry: Entry, limit: number): Promise<Buffer> {
  if (entry.size > limit) throw tooLarge('The file', limit);
  const chunks: Buffer[] = [];
  for await (const chunk of chunksOf(entry)) chunks.push(chunk);
  return Buffer.concat(chunks);
}

/** Up to `length` bytes from the start of a stream, which is then closed. */
export async function firstBytes(stream: AsyncIterable<Buffer>, length: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    size += chunk.length;
    if (size >= length) break;
  }
  return Buffer.concat(chunks, Math.min(size, length));
}
