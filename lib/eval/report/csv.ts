import { toCsv, type CsvCell } from '@/lib/core/csv';
import type { Report } from '@/lib/core/evaluation/report';
import { reportTables, type ReportCell } from '@/lib/core/evaluation/tables';
import type { Answered } from '../measures/sample';
import { cellText } from './text';

function figure(cell: ReportCell): CsvCell[] {
  if (!('statistic' in cell)) return ['count' in cell ? cell.count : cell.exact, '', '', '', ''];
  const { value, low, high, n, reason } = cell.statistic;
  return [value, low, high, n, reason];
}

/** Every figure of every table, one a row and at full precision. */
export function csvReport(report: Report): string {
  const { seed, versions, release, data } = report;
  const made = {
    seed,
    faultline: versions.faultline,
    node: versions.node,
    release_digest: release?.digest,
    data_digest: data.digest,
    reference_given: report.referenceGiven,
    derived_labels: report.derivedLabels,
    shuffled_labels: report.shuffledLabels,
  };
  const rows = reportTables(report).flatMap(({ id, columns, keys, rows }) =>
    rows.flatMap((row) => {
      const names = row.slice(0, keys).map((cell) => cellText(cell).main);
      const [method] = names.splice(Math.max(0, columns.indexOf('Method')), 1);
      return row
        .slice(keys)
        .map((cell, at) => [id, method, names.join(': '), columns[keys + at], ...figure(cell)]);
    }),
  );
  const header = [
    'table',
    'method',
    'group',
    'measure',
    'value',
    'low',
    'high',
    'n',
    'why_undefined',
  ];
  return toCsv([
    [...header, ...Object.keys(made)],
    ...rows.map((row) => [...row, ...Object.values(made)]),
  ]);
}

/** A method's answers, in the form that `--predictions` reads back. */
export function predictionLines(items: Answered[]): string {
  return items
    .filter(({ prediction }) => !prediction.failure)
    .map(({ run, truth, prediction }) => {
      const { commitments: _commitments, unanswered: _unanswered, ...answer } = prediction;
      const labelledSteps = 'label' in truth ? truth.label.steps : [];
      return `${JSON.stringify({ run: run.id, sourceId: run.sourceId, ...answer, labelledSteps })}\n`;
    })
    .join('');
}
