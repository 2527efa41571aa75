// A task writes a download to a scratch file, so that a slow connection holds no task process.
import { createReadStream } from 'node:fs';
import { rm, stat, writeFile } from 'node:fs/promises';
import { Readable } from 'node:stream';
import type { Download } from '@/lib/core/api/contract';
import { newScratchPath } from '../data-folder';

const LARGE_REPLY = 100_000;

export type SavedDownload = Omit<Download, 'body'> & { file: string };

/** Copying a large output to the web process and writing it as JSON there would hold up every request. */
export function asFileIfLarge(output: unknown): Download | undefined {
  const text = JSON.stringify(output);
  if (text.length <= LARGE_REPLY) return undefined;
  const body = Readable.from([text]);
  return { fileName: 'reply.json', mediaType: 'application/json', body };
}

export async function saveDownload({ body, ...facts }: Download): Promise<SavedDownload> {
  const file = await newScratchPath();
  try {
    await writeFile(file, body);
    return { ...facts, size: (await stat(file)).size, file };
  } catch (error) {
    await rm(file, { force: true });
    throw error;
  }
}

/** The file is removed once it has been sent, or the client has gone. */
export function openDownload({ file, ...facts }: SavedDownload): Download {
  async function* body(): AsyncGenerator<Uint8Array> {
    try {
      yield* createReadStream(file);
    } finally {
      await rm(file, { force: true });
    }
  }
  return { ...facts, body: body() };
}
