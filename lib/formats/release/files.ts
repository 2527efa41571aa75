import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import path from 'node:path';
import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import yauzl from 'yauzl';
import { errorMessage, Refusal } from '@/lib/core/errors';
import { listFiles } from './folder';
import { MANIFEST_FILE } from './manifest';

/** The files of a release as someone received it: a folder, or the zip archive from the app. */
export interface ReleaseFiles {
  place: string;
  list(): Promise<string[]>;
  open(file: string): Promise<Readable>;
}

export function folderFiles(folder: string): ReleaseFiles {
  return {
    place: folder,
    list: () => listFiles(folder),
    open: async (file) => createReadStream(path.join(folder, file)),
  };
}

/** The archive's files, from the folder that holds the outermost manifest. */
function zipFiles(place: string, zip: yauzl.ZipFile, entries: yauzl.Entry[]): ReleaseFiles {
  const files = entries.filter(({ fileName }) => !/^__MACOSX\/|\/$/.test(fileName));
  const [manifest = ''] = files
    .map(({ fileName }) => fileName)
    .filter((name) => path.posix.basename(name) === MANIFEST_FILE)
    .sort((a, b) => a.length - b.length);
  const root = manifest.slice(0, -MANIFEST_FILE.length);
  const names = files.map(({ fileName }) =>
    fileName.startsWith(root) ? fileName.slice(root.length) : `../${fileName}`,
  );
  const byName = new Map(names.map((name, index) => [name, files[index]]));
  return {
    place,
    list: async () => names,
    async open(file) {
      const entry = byName.get(file);
      if (!entry) throw Object.assign(new Error(`${place} has no ${file}.`), { code: 'ENOENT' });
      return zip.openReadStreamPromise(entry);
    },
  };
}

const openZip = promisify<string, yauzl.Options, yauzl.ZipFile>(yauzl.open);

/** Lends the files at a path. An archive is read where it is, with nothing unpacked to disk. */
export async function withReleaseFiles<T>(
  place: string,
  use: (files: ReleaseFiles) => Promise<T>,
): Promise<T> {
  if (!(await stat(place).catch(() => null))?.isFile()) return use(folderFiles(place));
  const refuse = (error: unknown): never => {
    const cause = errorMessage(error);
    throw new Refusal('invalid', `${place} is not a folder or a whole zip archive: ${cause}`);
  };
  const zip = await openZip(place, { lazyEntries: true, autoClose: false }).catch(refuse);
  try {
    const entries: yauzl.Entry[] = [];
    try {
      for await (const entry of zip.eachEntry()) entries.push(entry);
    } catch (error) {
      refuse(error);
    }
    return await use(zipFiles(place, zip, entries));
  } finally {
    zip.close();
  }
}

export async function readManifestBytes({ place, open }: ReleaseFiles): Promise<Buffer> {
  try {
    return await buffer(await open(MANIFEST_FILE));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code !== 'ENOENT' && code !== 'ENOTDIR') throw error;
    throw new Refusal('not_found', `${place} is not a release: it has no ${MANIFEST_FILE}.`);
  }
}
