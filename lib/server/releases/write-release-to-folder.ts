import { mkdir, readdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { Refusal } from '@/lib/core/errors';
import type { Manifest } from '@/lib/core/release/summary';
import { readBlob } from '../platform/blobs';
import { db } from '../platform/db';
import { ignoring } from '../platform/system-error';
import { storedManifest } from './stored-release';

/** Files left from something else would become part of the release. */
export async function requireEmptyFolder(folder: string): Promise<void> {
  if ((await readdir(folder).catch(ignoring('ENOENT')))?.length) {
    throw new Refusal('conflict', `${folder} is not empty. Choose a new or an empty folder.`);
  }
}

/**
 * Copies a finished release out of the blob store, or just the files that `wanted` picks. It checks
 * no permission and unblinds nobody: it is for the operator and for jobs.
 */
export async function writeReleaseToFolder(
  releaseId: string,
  folder: string,
  wanted: (path: string) => boolean = () => true,
): Promise<Manifest> {
  const manifest = storedManifest(
    await db().release.findUniqueOrThrow({ where: { id: releaseId } }),
  );
  await requireEmptyFolder(folder);
  // manifest.json is listed first and written last, so a folder that has one is whole.
  for (const file of manifest.files.toReversed().filter((each) => wanted(each.path))) {
    const target = path.join(folder, file.path);
    await mkdir(path.dirname(target), { recursive: true });
    await writeFile(target, readBlob(file.sha256));
  }
  return manifest;
}
