import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Report } from '@/lib/core/evaluation/report';
import type { Evaluation } from '../evaluation/evaluate';
import { csvReport, predictionLines } from './csv';
import { latexReport } from './latex';

/** By file extension. */
export const REPORT_FORMATS = {
  json: async (report: Report): Promise<string> => `${JSON.stringify(report, null, 2)}\n`,
  csv: async (report: Report): Promise<string> => csvReport(report),
  tex: async (report: Report): Promise<string> => latexReport(report),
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
  for (const [name, items] of answers) {
    const file = `${name.replace(/[^\p{L}\p{N}._-]/gu, '_')}.jsonl`;
    await writeFile(path.join(folder, 'predictions', file), predictionLines(items));
  }
}
