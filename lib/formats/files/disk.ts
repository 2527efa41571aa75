import { readdir, realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import { errorMessage } from '@/lib/core/errors';
import type { Problem } from '../pipeline/problem';
import { diskEntry, type Entry } from './entry';

const IGNORED_FOLDERS = new Set(['.git', 'node_modules']);

export function isInside(folder: string, location: string): boolean {
  const relative = path.relative(folder, location);
  return relative.split(path.sep)[0] !== '..' && !path.isAbsolute(relative);
}

function shown(location: string): string {
  return path.normalize(location).split(path.sep).join('/');
}

function cause(error: unknown): string {
  const { code } = error as NodeJS.ErrnoException;
  if (code === 'ENOENT' || code === 'ENOTDIR') return 'There is no such file or folder.';
  return code === 'EACCES' ? 'You do not have permission to read it.' : errorMessage(error);
}

/** The plain file at a location, unless a link leads it out of `root`. */
export async function fileWithin(root: string, location: string): Promise<Entry | undefined> {
  try {
    const [real, facts] = await Promise.all([realpath(location), stat(location)]);
    const isOwn = facts.isFile() && isInside(await realpath(root), real);
    return isOwn ? diskEntry(shown(location), real, facts.size) : undefined;
  } catch {
    return undefined;
  }
}

export interface Listing {
  entries: Entry[];
  /** The folders of files that were named one by one. Their neighbours may be looked up. */
  searchableFolders: string[];
  rejected: Problem[];
  skipped: Problem[];
}

async function walk(root: string, folder: string, listing: Listing): Promise<void> {
  for (const child of await readdir(folder, { withFileTypes: true })) {
    const location = path.join(folder, child.name);
    if (child.isDirectory()) {
      if (IGNORED_FOLDERS.has(child.name)) continue;
      await walk(root, location, listing).catch((error: unknown) =>
        listing.rejected.push({ file: shown(location), message: cause(error) }),
      );
      continue;
    }
    const entry = await fileWithin(root, location);
    const message = 'It is not a plain file, or it is a link that leads out of the folder.';
    if (entry) listing.entries.push(entry);
    else listing.skipped.push({ file: shown(location), message });
  }
}

export async function listInputs(inputs: (string | Entry)[]): Promise<Listing> {
  const listing: Listing = { entries: [], searchableFolders: [], rejected: [], skipped: [] };
  for (const input of inputs) {
    if (typeof input !== 'string') {
      listing.entries.push(input);
      continue;
    }
    try {
      const facts = await stat(input);
      if (facts.isDirectory()) {
        const before = listing.entries.length;
        await walk(input, input, listing);
        listing.entries = [
          ...listing.entries.slice(0, before),
          ...byPath(listing.entries.slice(before)),
        ];
      } else if (facts.isFile()) {
        listing.entries.push(diskEntry(shown(input), path.resolve(input), facts.size));
        listing.searchableFolders.push(path.resolve(path.dirname(input)));
      } else {
        listing.rejected.push({ file: input, message: 'It is not a plain file. Save it as one.' });
      }
    } catch (error) {
      listing.rejected.push({ file: input, message: cause(error) });
    }
  }
  return listing;
}

const natural = new Intl.Collator('en', { numeric: true });

/** In natural order: 2.json before 10.json. */
export function byPath<T extends { path: string }>(files: T[]): T[] {
  return files.toSorted((a, b) => natural.compare(a.path, b.path));
}
