// A replay's result, as JSON and through the renderers of an evaluation's tables.
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Report } from '@/lib/core/evaluation/report';
import type { ReportTable } from '@/lib/core/evaluation/tables';
import { latexFile } from '@/lib/core/evaluation/tables/print';
import { formatCount, plural } from '@/lib/core/format';
import { csvTables } from '../report/files';
import { textTable } from '../report/text';
import type { Experiment } from './experiment';
import { tallyOf, type OutcomeRow, type Outcomes } from './outcomes-file';
import type { Attempts } from './starts';

type About = Attempts & {
  mode: 'labels' | 'search' | 'repair';
  release: Report['release'];
  warnings: string[];
};

export type ReplayReport = {
  /** What --json prints, with the figures of the mode. */
  data: About & {
    reruns: Record<'planned' | 'succeeded' | 'failed' | 'errors' | 'notRun', number>;
    notes: string[];
    outcomes: OutcomeRow[];
  };
  tables: ReportTable[];
};

export function replayReport(
  experiment: Experiment<object>,
  outcomes: Outcomes,
  about: About,
): ReplayReport {
  const { figures, tables, notes } = experiment.summarise((some) => tallyOf(outcomes, some));
  const rows = experiment.reruns.flatMap((rerun) => outcomes.rowOf(rerun) ?? []);
  const count = (outcome: string) => rows.filter((row) => row.outcome === outcome).length;
  const planned = experiment.reruns.length;
  const reruns = {
    planned,
    succeeded: count('succeeded'),
    failed: count('failed'),
    errors: count('error'),
    notRun: planned - rows.length,
  };
  const { succeeded, failed, errors, notRun } = reruns;
  const coverage =
    `${plural(planned, 'rerun')}: ${formatCount(succeeded)} succeeded and ${formatCount(failed)} failed.` +
    (errors + notRun
      ? ` The figures leave out ${plural(errors, 'error')} and ${formatCount(notRun)} not yet run, which may bias them.`
      : '');
  const data = { ...about, reruns, ...figures, notes: [coverage, ...notes], outcomes: rows };
  return { data, tables };
}

function footnotes({ notes, warnings, release, attempts, seed }: ReplayReport['data']): string[] {
  const source = release ? `Release ${release.name}, digest ${release.digest}. ` : '';
  return [...notes, ...warnings, `${source}${plural(attempts, 'attempt')} an arm, seed ${seed}.`];
}

export function replayText({ data, tables }: ReplayReport): string[] {
  const blocks = tables.filter(({ rows }) => rows.length).map(textTable);
  return [...blocks.flatMap((block) => [...block.split('\n'), '']), ...footnotes(data)];
}

export async function writeReplayFiles(folder: string, report: ReplayReport): Promise<void> {
  const { data, tables } = report;
  const { seed, attempts, release, reruns } = data;
  const made = {
    ...{ seed, attempts, release_digest: release?.digest },
    reruns_left_out: reruns.errors + reruns.notRun,
    warnings: data.warnings.join(' '),
  };
  const files = {
    json: `${JSON.stringify(data, null, 2)}\n`,
    csv: csvTables(tables, made, 'subject'),
    tex: latexFile(tables, footnotes(data)),
  };
  for (const [extension, text] of Object.entries(files)) {
    await writeFile(path.join(folder, `${data.mode}.${extension}`), text);
  }
}
