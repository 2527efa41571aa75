import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import type { z } from 'zod';
import { errorMessage, Refusal } from '@/lib/core/errors';
import type { Manifest } from '@/lib/core/release/summary';
import { folderFiles, readManifestBytes, type ReleaseFiles } from './files';
import { parseManifest } from './manifest';

/** A release to read from, in a folder, a zip archive or the blob store. */
export interface OpenRelease {
  manifest: Manifest;
  open(file: string): Promise<Readable>;
}

export async function openReleaseFiles(files: ReleaseFiles): Promise<OpenRelease> {
  return { manifest: parseManifest(String(await readManifestBytes(files))), open: files.open };
}

export function openReleaseFolder(folder: string): Promise<OpenRelease> {
  return openReleaseFiles(folderFiles(folder));
}

export async function* readReleaseLines<T>(
  release: OpenRelease,
  file: string,
  schema: z.ZodType<T>,
): AsyncGenerator<T> {
  const input = await release.open(file);
  let number = 0;
  try {
    for await (const line of createInterface({ input, crlfDelay: Infinity })) {
      number++;
      yield schema.parse(JSON.parse(line));
    }
  } catch (error) {
    const place = `${file} of ${release.manifest.name}${number ? `, line ${number}` : ''}`;
    throw new Refusal('invalid', `Cannot read ${place}: ${errorMessage(error)}`);
  } finally {
    input.destroy();
  }
}
