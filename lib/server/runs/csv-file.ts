import type { Download } from '@/lib/core/api/contract';
import { toCsv, type CsvCell } from '@/lib/core/csv';

type Rows = CsvCell[][];

/** A table to download. A long one gives its other rows in `more`, a page at a time. */
export function csvFile(fileName: string, rows: Rows, more?: AsyncIterable<Rows>): Download {
  async function* body(): AsyncGenerator<string> {
    yield toCsv(rows);
    for await (const page of more ?? []) yield toCsv(page);
  }
  return { fileName, mediaType: 'text/csv; charset=utf-8', body: body() };
}
