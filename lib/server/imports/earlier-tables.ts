import { importReportSchema } from '@/lib/core/api/imports';
import { readRuns } from '@/lib/formats';
import { TableAuthors, unsignedTableSchema, type UnsignedTable } from '@/lib/formats/table/authors';
import { TABLE } from '@/lib/formats/table/rows';
import { db } from '../platform/db';
import { importEntries } from './read-input';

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
