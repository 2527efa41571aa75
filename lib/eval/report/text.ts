import type { Report } from '@/lib/core/evaluation/report';
import {
  dataSummary,
  provenance,
  reportTables,
  type ReportTable,
} from '@/lib/core/evaluation/tables';
import { cellText, undefinedReasons } from '@/lib/core/evaluation/tables/print';

export { cellText, undefinedReasons };

export function textTable({
  title,
  columns,
  keys,
  rows,
}: Pick<ReportTable, 'title' | 'columns' | 'keys' | 'rows'>): string {
  const body = rows.map((row) =>
    row.map(cellText).map(({ main, interval }) => (interval ? `${main} [${interval}]` : main)),
  );
  const widths = columns.map((name, at) =>
    body.reduce((most, row) => Math.max(most, row[at]?.length ?? 0), name.length),
  );
  const line = (cells: string[]) =>
    cells
      .map((cell, at) =>
        at < keys ? cell.padEnd(widths[at] ?? 0) : cell.padStart(widths[at] ?? 0),
      )
      .join('  ');
  const rule = widths.map((width) => '-'.repeat(width));
  return [title, ...[columns, rule, ...body].map(line), ...undefinedReasons(rows)].join('\n');
}

/** For the terminal: the headline tables, or every table. */
export function textReport(report: Report, everyTable = false): string {
  const headline = ['accuracy', 'ablations', report.data.decisive ? '' : 'findings'];
  const tables = reportTables(report).flatMap((table) => {
    if (everyTable || headline.includes(table.id)) return [table];
    if (table.id !== 'comparisons') return [];
    const rows = table.rows.filter((row) =>
      row.some((c) => 'text' in c && c.text === 'position-prior'),
    );
    return [{ ...table, rows, title: 'Against the position prior (p corrected over all pairs)' }];
  });
  const blocks = [
    dataSummary(report).join('\n'),
    ...tables.map(textTable),
    report.notes.join('\n'),
    provenance(report)
      .map(([name, value]) => `${name}: ${value}`)
      .join('\n'),
  ];
  return `${blocks.join('\n\n')}\n`;
}
