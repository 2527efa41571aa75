import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Command } from 'commander';
import { ASPECTS } from '@/lib/core/agreement/aspects';
import { COHORT_NAMES, COHORTS } from '@/lib/core/agreement/cohorts';
import { dimensionName } from '@/lib/core/agreement/dimensions';
import {
  explainCoverage,
  explainHidden,
  explainLeftOut,
  explainLeniency,
  explainMethod,
  explainNoPairs,
} from '@/lib/core/agreement/explain';
import { NO_VALUE } from '@/lib/core/agreement/field-groups';
import { listFigures } from '@/lib/core/agreement/figures';
import type { Summary } from '@/lib/core/agreement/summary';
import { breakdownTable } from '@/lib/core/agreement/tables';
import type { OutputOf } from '@/lib/core/api/routes';
import type { ReportTable } from '@/lib/core/evaluation/tables';
import { latexFile } from '@/lib/core/evaluation/tables/print';
import { formatCount, plural } from '@/lib/core/format';
import { formatStatistic } from '@/lib/core/stats/statistic';
import { tableCsv } from '@/lib/core/table-data';
import { textTable } from '@/lib/eval/report/text';
import { getAgreement } from '@/lib/server/agreement';
import { OPERATOR } from '@/lib/server/platform/context';
import { printable, printResult, say } from './output';
import { withProject } from './project';

type Agreement = OutputOf<'GET /projects/{project}/agreement'>;

function section(title: string, summary: Summary): string {
  const figures = listFigures(summary).flatMap(({ aspect, name, statistic, style }, at, all) => [
    ...(all[at - 1]?.aspect === aspect ? [] : [`  ${ASPECTS[aspect].name}`]),
    `    ${name.padEnd(26)}${formatStatistic(statistic, style)}`,
  ]);
  const rotation =
    summary.headline === 'alpha' ? ['Reviewers rotate, so report alpha rather than kappa.'] : [];
  return [
    `${title}: ${plural(summary.pairs, 'pair')} on ${plural(summary.runs, 'run')}`,
    explainLeftOut(summary),
    ...rotation,
    ...figures,
    explainLeniency(summary),
    explainMethod(summary),
  ]
    .filter(Boolean)
    .join('\n');
}

/** A table for each field of which a run has a value. */
function groupTables({ byBenchmark, byModel, byField }: Agreement): ReportTable[] {
  return [
    { heading: dimensionName('benchmark'), groups: byBenchmark },
    { heading: dimensionName('model'), groups: byModel },
    ...byField.map(({ field, groups }) => ({ heading: dimensionName('field', field), groups })),
  ]
    .filter(({ groups }) => groups.some(({ key }) => key !== NO_VALUE))
    .map(({ heading, groups }) => breakdownTable(printable(heading), groups));
}

function overallTable({ pairs, step, verdict, class: classes }: Agreement): ReportTable {
  const all = {
    key: '',
    name: 'All',
    pairs,
    ...step,
    verdict: verdict.exact,
    class: classes.exact,
  };
  return { ...breakdownTable('Overall', [all]), title: 'Agreement of all blind pairs' };
}

async function writeFiles(folder: string, report: Agreement): Promise<void> {
  const overall = overallTable(report);
  const tables = [overall, ...groupTables(report)];
  const files = {
    json: `${JSON.stringify(report, null, 2)}\n`,
    csv: tableCsv({
      columns: ['By', 'Group', ...overall.columns.slice(1)],
      rows: tables.flatMap(({ columns: [text = ''], rows }) =>
        rows.map((row) => [{ text }, ...row]),
      ),
    }),
    tex: latexFile(tables),
  };
  await mkdir(folder, { recursive: true });
  for (const [extension, text] of Object.entries(files)) {
    await writeFile(path.join(folder, `agreement.${extension}`), text);
  }
  say(`Wrote ${path.join(folder, 'agreement.csv')}, with JSON and LaTeX beside it.`);
}

function asText(report: Agreement): string {
  const { agreed, ruled, awaitingAdjudication, awaitingReview, pooled } = report;
  const title = COHORT_NAMES[(pooled.length === 1 && pooled[0]) || 'blind'];
  return [
    `Runs: ${formatCount(agreed)} agreed, ${formatCount(ruled)} ruled, ${formatCount(awaitingAdjudication)} awaiting adjudication, ${formatCount(awaitingReview)} awaiting a review`,
    report.pairs > 0 ? section(title, report) : `No blind pairs. ${explainNoPairs(report)}`,
    ...(report.pairs > 0 ? [explainCoverage(report), explainHidden(report)].filter(Boolean) : []),
    ...groupTables(report).map(textTable),
    ...COHORTS.flatMap((id) =>
      report.apart[id] ? [section(COHORT_NAMES[id], report.apart[id])] : [],
    ),
  ].join('\n\n');
}

export function register(program: Command): void {
  const fields = (text: string, earlier: string[] = []) => [...earlier, ...text.split(',')];
  program
    .command('agreement')
    .description('Report how well the blind reviews of a project agree')
    .requiredOption('--project <name>', "the project's name or slug")
    .option('--by <fields>', 'fields or metadata keys, besides the benchmark and the model', fields)
    .option('--out <dir>', 'write the tables as CSV and LaTeX, and the report as JSON')
    .option('--json', 'print one JSON object')
    .action(async (options: { project: string; by?: string[]; out?: string; json?: boolean }) => {
      const report = await withProject(options.project, (project) =>
        getAgreement(OPERATOR, { project, by: options.by }),
      );
      if (options.out) await writeFiles(options.out, report);
      printResult(options, report, asText(report));
    });
}
