import type { Command } from 'commander';
import { ASPECTS } from '@/lib/core/agreement/aspects';
import { COHORT_NAMES, COHORTS } from '@/lib/core/agreement/cohorts';
import {
  explainCoverage,
  explainHidden,
  explainLeftOut,
  explainLeniency,
  explainMethod,
  explainNoPairs,
} from '@/lib/core/agreement/explain';
import { listFigures } from '@/lib/core/agreement/figures';
import type { Summary } from '@/lib/core/agreement/summary';
import type { Agreement } from '@/lib/core/api/agreement';
import { formatCount, plural } from '@/lib/core/format';
import { formatStatistic } from '@/lib/core/stats/statistic';
import { getAgreement } from '@/lib/server/agreement';
import { OPERATOR } from '@/lib/server/platform/context';
import { printResult } from './output';
import { withProject } from './project';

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

function asText(report: Agreement): string {
  const { agreed, ruled, awaitingAdjudication, awaitingReview, pooled } = report;
  const title = COHORT_NAMES[(pooled.length === 1 && pooled[0]) || 'blind'];
  return [
    `Runs: ${formatCount(agreed)} agreed, ${formatCount(ruled)} ruled, ${formatCount(awaitingAdjudication)} awaiting adjudication, ${formatCount(awaitingReview)} awaiting a review`,
    report.pairs > 0 ? section(title, report) : `No blind pairs. ${explainNoPairs(report)}`,
    ...(report.pairs > 0 ? [explainCoverage(report), explainHidden(report)].filter(Boolean) : []),
    ...COHORTS.flatMap((id) =>
      report.apart[id] ? [section(COHORT_NAMES[id], report.apart[id])] : [],
    ),
  ].join('\n\n');
}

export function register(program: Command): void {
  program
    .command('agreement')
    .description('Report how well the blind reviews of a project agree')
    .requiredOption('--project <name>', "the project's name or slug")
    .option('--json', 'print one JSON object')
    .action(async (options: { project: string; json?: boolean }) => {
      const report = await withProject(options.project, (project) =>
        getAgreement(OPERATOR, { project }),
      );
      printResult(options, report, asText(report));
    });
}
