import { toCsv, type CsvCell } from './csv';
import type { NamedStyle, Statistic } from './stats/statistic';

export type Cell =
  | { text: string; note?: string; href?: string }
  | { count: number; href?: string }
  | { statistic: Statistic; style: NamedStyle; href?: string };

/** One description of a table, from which both the page and its CSV are made. */
export interface TableData {
  columns: string[];
  rows: Cell[][];
}

/** Scripts read these column names, so they stay as released. */
const PARTS = ['95% low', '95% high', 'n', 'why undefined'];

function fields(cell: Cell): CsvCell[] {
  if ('text' in cell) return [cell.text];
  if ('count' in cell) return [cell.count];
  const { value, low, high, n, reason } = cell.statistic;
  return [value, low, high, n, reason];
}

/** Statistics keep their full precision, and their parts get a column each. */
export function tableCsv({ columns, rows }: TableData): string {
  const header = columns.flatMap((name, at) =>
    'statistic' in (rows[0]?.[at] ?? {})
      ? [name, ...PARTS.map((part) => `${name}: ${part}`)]
      : [name],
  );
  return toCsv([header, ...rows.map((row) => row.flatMap(fields))]);
}
