import type { Report } from '@/lib/core/evaluation/report';
import {
  dataSummary,
  provenance,
  reportTables,
  type ReportTable,
} from '@/lib/core/evaluation/tables';
import { cellText, undefinedReasons } from '@/lib/core/evaluation/tables/print';

export function textTable({
  title,
  description,
  columns,
  keys,
  rows,
}: Pick<ReportTable, 'title' | 'columns' | 'keys' | 'rows'> & { description?: string }): string {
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
  const heading = description
    ? `${title}\n${description.replace(/(.{1,100})(?: |$)/g, '$1\n').trim()}`
    : title;
  return [heading, ...[columns, rule, ...body].map(line), ...undefinedReasons(rows)].join('\n');
}

/** For the terminal: the headline tables with those whose ids are `asked`, or every table. */
export function textReport(report: Report, everyTable = false, asked: string[] = []): string {
  const shown = ['accuracy', 'baseline', 'ablations', 'ablation-seeds', ...asked];
  const costs = Object.values(report.methods).map(({ cost }) => cost);
  if (costs.some((cost) => cost?.tokens.value || cost?.seconds.n)) shown.push('cost');
  if (!report.data.decisive) shown.push('findings');
  const noise = Object.values(report.methods)[0]?.labelNoise?.exact;
  if (noise?.agreedLessRuled.n || noise?.agreedLessDisputed.n) shown.push('label-noise');
  const tables = reportTables(report).filter(({ id }) => everyTable || shown.includes(id));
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
