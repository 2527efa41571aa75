import { mkdir, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { toCsv, type CsvCell } from '@/lib/core/csv';
import type { Report } from '@/lib/core/evaluation/report';
import {
  provenance,
  reportTables,
  type ReportCell,
  type ReportTable,
} from '@/lib/core/evaluation/tables';
import { leadTimeCurves } from '@/lib/core/evaluation/tables/curves';
import { cellText, latexFile } from '@/lib/core/evaluation/tables/print';
import { listedFindings, THRESHOLDS, type Commitment } from '../answers';
import type { Evaluation } from '../evaluation/evaluate';
import type { Answered } from '../measures/sample';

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
    grading_given: report.gradingGiven ?? false,
  };
  return csvTables(reportTables(report), made, 'method');
}

/** Every row ends with how it was `made`. The column `subject` names the method, or the row's first key. */
export function csvTables(
  tables: ReportTable[],
  made: Record<string, CsvCell>,
  subject: string,
): string {
  const rows = tables.flatMap(({ id, columns, keys, rows }) =>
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
    subject,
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

/** The answers that reached a threshold first, each with the highest that it reached. */
function firstAnswers(commitments: Commitment[]) {
  return commitments
    .map((commitment, level) => ({ ...commitment, confidence: THRESHOLDS[level] }))
    .filter(({ at }, level) => at !== commitments[level + 1]?.at);
}

/** A method's answers, a line for each run, in the form that `--predictions` reads back. */
export function predictionLines(items: Answered[]): string {
  return items
    .filter(({ prediction }) => !prediction.failure || prediction.commitments)
    .map(({ run, truth, prediction }) => {
      const { commitments, unanswered: _, failure, cost, unplaced, ...answer } = prediction;
      const line = {
        run: run.id,
        sourceId: run.sourceId,
        ...answer,
        ...(unplaced && { findings: listedFindings(prediction) }),
        ...(failure && { failed: true, feedback: failure.message }),
        ...cost,
        inFlight: commitments && firstAnswers(commitments),
        labelledSteps: 'label' in truth ? truth.label.steps : [],
      };
      return `${JSON.stringify(line)}\n`;
    })
    .join('');
}

/** By file extension. */
export const REPORT_FORMATS = {
  json: async (report: Report): Promise<string> => `${JSON.stringify(report, null, 2)}\n`,
  csv: async (report: Report): Promise<string> => csvReport(report),
  tex: async (report: Report): Promise<string> =>
    latexFile(reportTables(report), [
      ...provenance(report).map((fact) => fact.join(': ')),
      ...report.notes,
      ...report.warnings,
    ]),
  // The plotting library is slow to load.
  html: async (report: Report): Promise<string> => (await import('./html')).htmlReport(report),
};

export async function writeReportFiles(
  folder: string,
  { report, answers }: Evaluation,
): Promise<void> {
  await mkdir(path.join(folder, 'predictions'), { recursive: true });
  for (const [extension, render] of Object.entries(REPORT_FORMATS)) {
    await writeFile(path.join(folder, `report.${extension}`), await render(report));
  }
  const [curves] = leadTimeCurves(report);
  const plot = path.join(folder, 'lead-time.svg');
  // An earlier evaluation's plot must not pass for this one's.
  if (!curves) await rm(plot, { force: true });
  else await writeFile(plot, (await import('./plots')).leadTimeSvg(curves));
  for (const [name, items] of answers) {
    const file = `${name.replace(/[^\p{L}\p{N}._-]/gu, '_')}.jsonl`;
    await writeFile(path.join(folder, 'predictions', file), predictionLines(items));
  }
}
