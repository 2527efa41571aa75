import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import path from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { buffer, json } from 'node:stream/consumers';
import yauzl from 'yauzl';
import { z } from 'zod';
import { errorMessage, Refusal } from '@/lib/core/errors';
import { taxonomySchema, type Taxonomy } from '@/lib/core/labels/taxonomy';
import type { Manifest } from '@/lib/core/release/summary';
import { listFiles } from './folder';
import { MANIFEST_FILE, parseManifest } from './manifest';

/** The files of a release as someone received it: a folder, or the zip archive from the app. */
export interface ReleaseFiles {
  place: string;
  list(): Promise<string[]>;
  open(file: string): Promise<Readable>;
}

function folderFiles(folder: string): ReleaseFiles {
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

/** Calls `use` with the files at a path. An archive is read where it is, with nothing unpacked to disk. */
export async function withReleaseFiles<T>(
  place: string,
  use: (files: ReleaseFiles) => Promise<T>,
): Promise<T> {
  if (!(await stat(place).catch(() => null))?.isFile()) return use(folderFiles(place));
  const refuse = (error: unknown): never => {
    const cause = errorMessage(error);
    throw new Refusal('invalid', `${place} is not a folder or a whole zip archive: ${cause}`);
  };
  const zip = await yauzl.openPromise(place, { autoClose: false }).catch(refuse);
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

const fileSchema = z.object({ taxonomies: z.array(taxonomySchema) });

/** Every taxonomy that the release's project has used, newest first. */
export async function releaseTaxonomies(release: OpenRelease): Promise<Taxonomy[]> {
  return fileSchema.parse(await json(await release.open('taxonomies.json'))).taxonomies;
}
