import { COHORT_NAMES, COHORTS } from '@/lib/core/agreement/cohorts';
import type { Report } from '@/lib/core/agreement/report';
import type { Summary } from '@/lib/core/agreement/summary';
import { plural } from '@/lib/core/format';
import { formatStatistic, type NumberStyle, type Statistic } from '@/lib/core/stats/statistic';
import { blocks, table } from './markdown';

function cohortSection(title: string, summary: Summary): string {
  const { step, verdict, compound } = summary;
  const figures: [string, Statistic, NumberStyle][] = [
    ['Same step', step.exact, 'percent'],
    ['Within 1 step', step.within1, 'percent'],
    ['Within 3 steps', step.within3, 'percent'],
    ['Within 5 steps', step.within5, 'percent'],
    ['Cohen’s kappa on the step', step.kappa, 'decimal'],
    ['Krippendorff’s alpha on the step', step.alpha, 'decimal'],
    ['Alpha on the step’s position', step.alphaPosition, 'decimal'],
    ['Kappa with chance set by run length', step.kappaByLength, 'decimal'],
    ['Same verdict', verdict.exact, 'percent'],
    ['Alpha on the verdict', verdict.alpha, 'decimal'],
    ['Same class', summary.class.exact, 'percent'],
    ['Alpha on the class', summary.class.alpha, 'decimal'],
    ['Same compound flag', compound.exact, 'percent'],
  ];
  return blocks(
    `### ${title}`,
    `${plural(summary.pairs, 'pair')} from ${plural(summary.reviewers, 'reviewer')}; the headline figure is ${summary.headline}. The step figures leave out ${plural(summary.leftOutPairs, 'pair')} in which a verdict is not decisive. Intervals are 95%, from ${plural(summary.method.resamples, 'bootstrap resample')} with seed ${summary.method.seed}.`,
    table(
      ['Statistic', 'Value'],
      figures.map(([name, figure, style]) => [name, formatStatistic(figure, style)]),
    ),
  );
}

export function agreementSection(report: Report): string {
  const [only, ...more] = report.pooled;
  return blocks(
    '## Agreement',
    'Measured before adjudication, on every run whose reviews were all in. That includes disputed runs that this release leaves out, and the finished pairs of runs that were later asked for more reviews. Runs with fewer than two finished reviews are left out.',
    only
      ? cohortSection(COHORT_NAMES[more.length ? 'blind' : only], report)
      : 'Agreement is undefined: no run has two blind reviews.',
    ...COHORTS.map((cohort) => {
      const summary = report.apart[cohort];
      return summary && cohortSection(COHORT_NAMES[cohort], summary);
    }),
  );
}
