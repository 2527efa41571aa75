import type { ImportOptions } from '@/lib/core/api/imports';
import { readRuns, type Entry, type ReadEvent } from '@/lib/formats';
import { byPath } from '@/lib/formats/files/disk';
import type { TableAuthors } from '@/lib/formats/table/authors';
import { projectTaxonomies } from '../labels/current-guideline';
import { readBlob } from '../platform/blobs';
import { db, type Row } from '../platform/db';

export interface ImportInput {
  /** Paths on this machine, or staged uploads. */
  files: (string | Entry)[];
  options: ImportOptions;
  signal?: AbortSignal;
  /** Called with the share of the input that has been read, and the runs found so far. */
  onProgress?: (share: number, runs: number) => void;
}

/** An import's stored files, as input. */
export function importEntries(files: Row.ImportFile[]): Entry[] {
  return byPath(files).map(({ path, size, digest }) => ({
    path,
    size,
    open: () => readBlob(digest),
  }));
}

/** The input's events. Labels that are to be ignored never appear, nor do problems with them. */
export async function* readInput(
  projectId: number | undefined,
  { files, options, signal, onProgress }: ImportInput,
  authors: TableAuthors,
): AsyncGenerator<ReadEvent> {
  const ignores = options.labels === 'ignore';
  let runs = 0;
  for await (const event of readRuns(files, {
    format: options.format,
    stepBase: options.stepBase ?? (ignores ? 1 : undefined),
    taxonomies: projectId === undefined ? [] : await projectTaxonomies(db(), projectId),
    authors: ignores ? undefined : authors,
    signal,
    onProgress: (share) => onProgress?.(share, runs),
  })) {
    if (event.type === 'run') runs++;
    if (!ignores) yield event;
    else if (event.type === 'run') yield { ...event, run: { ...event.run, labels: [] } };
    else if (event.type !== 'label' && !('problem' in event && event.problem.aboutLabel))
      yield event;
  }
}
