import { importReportSchema, type ImportOptions } from '@/lib/core/api/imports';
import { readRuns, type Entry, type ReadEvent } from '@/lib/formats';
import { byPath } from '@/lib/formats/files/disk';
import { problemAt } from '@/lib/formats/pipeline/problem';
import { checkRunSize, sizeProblem } from '@/lib/formats/run-size';
import { TableAuthors, unsignedTableSchema, type UnsignedTable } from '@/lib/formats/table/authors';
import { TABLE } from '@/lib/formats/table/rows';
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

/**
 * The input's events, with each run that is too large for a project rejected. Labels that are to be
 * ignored never appear, nor do problems with them.
 */
export async function* readInput(
  projectId: number | undefined,
  { files, options, signal, onProgress }: ImportInput,
  authors: TableAuthors,
): AsyncGenerator<ReadEvent> {
  const ignores = options.labels === 'ignore';
  let runs = 0;
  for await (const event of readRuns(files, {
    format: options.format,
    mapping: options.mapping,
    set: options.set,
    stepBase: options.stepBase ?? (ignores ? 1 : undefined),
    taxonomies: projectId === undefined ? [] : await projectTaxonomies(db(), projectId),
    authors: ignores ? undefined : authors,
    signal,
    onProgress: (share) => onProgress?.(share, runs),
  })) {
    if (event.type === 'run') {
      const problem = sizeProblem(() => checkRunSize(event.run, event.images));
      if (problem) {
        yield { type: 'rejected', problem: problemAt(event.from, problem) };
        continue;
      }
      runs++;
    }
    if (!ignores) yield event;
    else if (event.type === 'run') yield { ...event, run: { ...event.run, labels: [] } };
    else if (event.type !== 'label' && !('problem' in event && event.problem.aboutLabel))
      yield event;
  }
}

/** Reads an import's original files again. Each table keeps its file's name as its author. */
async function tablesInOriginals(importId: string): Promise<UnsignedTable[]> {
  const files = await db().importFile.findMany({ where: { importId } });
  const tables: UnsignedTable[] = [];
  for (const entry of importEntries(files).filter(({ path }) => !/\.jsonl?$/i.test(path))) {
    const authors = new TableAuthors();
    const events = readRuns([entry], { format: TABLE.id, stepBase: 1, authors });
    while (!(await events.next()).done);
    tables.push(...authors.unsigned);
  }
  return tables;
}

/** The tables without an annotator column whose labels the project has taken in. */
async function earlierTables(projectId: number): Promise<UnsignedTable[]> {
  const rows = await db().import.findMany({
    where: { projectId, startedAt: { not: null }, undoneAt: null },
    select: { id: true, tables: true, report: true },
    orderBy: { startedAt: 'asc' },
  });
  const found: UnsignedTable[][] = [];
  for (const { id, tables, report } of rows) {
    const { labels, formats = [] } = importReportSchema.nullable().parse(report) ?? {};
    if (tables) found.push(unsignedTableSchema.array().parse(tables));
    else if (labels && formats.some(({ name }) => name === TABLE.name)) {
      found.push(await tablesInOriginals(id));
    }
  }
  return found.flat();
}

export function projectAuthors(projectId: number | undefined): TableAuthors {
  return new TableAuthors(projectId === undefined ? undefined : () => earlierTables(projectId));
}
