import type { ReactNode } from 'react';
import { ChartCard } from '@/components/charts/chart-card';
import type { ChartSpec } from '@/components/charts/chart-spec';
import { TableCard } from '@/components/charts/data-table';
import { LinkTabs, projectHref } from '@/components/ui/links';
import type { BreakdownRow } from '@/lib/core/agreement/breakdown';
import { DIMENSION_NAMES, dimensionSchema, type Dimension } from '@/lib/core/agreement/dimensions';
import type { Selection } from '@/lib/core/agreement/selection';
import type { Scope } from '@/lib/core/api/agreement';
import { formatStatistic } from '@/lib/core/stats/statistic';
import { pairsHrefFor } from './pair-list';

const NOTES: Partial<Record<Dimension, string>> = {
  class: 'A pair counts under each class that either reviewer named, so the rows overlap.',
  day: 'By the day, in UTC, of the later review.',
  week: 'By the week of the later review. Weeks start on Monday, in UTC.',
};

/** With more rows than this, a plot is no easier to read than the table. */
const MOST_PLOTTED = 30;

interface BreakdownProps {
  project: string;
  scope: Scope;
  by: Dimension;
  rows: BreakdownRow[];
}

export function Breakdown({ project, scope, by, rows }: BreakdownProps): ReactNode {
  const pairsHref = (row: BreakdownRow, selection: Partial<Selection>) =>
    pairsHrefFor(project, scope)({ by, group: row.key, ...selection });
  const points = rows.map((row) => ({
    name: row.name,
    figure: row.exact,
    title: `${row.name}: ${formatStatistic(row.exact, 'percent')}`,
    href: pairsHref(row, { aspect: 'step' }),
  }));
  const spec: ChartSpec =
    by === 'day' || by === 'week'
      ? {
          kind: 'curve',
          x: DIMENSION_NAMES[by],
          y: 'Same step',
          data: points.map((point) => ({ ...point, x: point.name, share: point.figure })),
        }
      : { kind: 'intervals', x: 'Same step', percent: true, data: points };
  const subject = DIMENSION_NAMES[by].toLowerCase();

  return (
    <>
      <div className="flex flex-wrap items-center gap-3">
        <span className="text-muted">By</span>
        <LinkTabs
          label="Break down by"
          look="pills"
          tabs={dimensionSchema.options
            .filter((option) => scope.named || option !== 'pair')
            .map((option) => ({
              name: DIMENSION_NAMES[option],
              href: projectHref(project, 'agreement/breakdown', {
                cohort: scope.cohort,
                by: option,
              }),
              current: option === by,
            }))}
        />
      </div>
      {rows.some((row) => row.exact.n > 0) &&
        (spec.kind === 'curve' || rows.length <= MOST_PLOTTED) && (
          <ChartCard
            title={`Same step by ${subject}`}
            description="With 95% intervals."
            spec={spec}
          />
        )}
      <TableCard
        title={`Agreement by ${subject}`}
        description={NOTES[by]}
        table={{
          columns: [
            DIMENSION_NAMES[by],
            'Pairs',
            'Same step',
            'Within 3 steps',
            'Alpha on step',
            'Same verdict',
            'Same class',
          ],
          rows: rows.map((row) => [
            { text: row.name },
            { count: row.pairs, href: pairsHref(row, {}) },
            { statistic: row.exact, style: 'percent', href: pairsHref(row, { aspect: 'step' }) },
            {
              statistic: row.within3,
              style: 'percent',
              href: pairsHref(row, { aspect: 'step', within: 3 }),
            },
            { statistic: row.alpha, style: 'decimal', href: pairsHref(row, { aspect: 'step' }) },
            {
              statistic: row.verdict,
              style: 'percent',
              href: pairsHref(row, { aspect: 'verdict' }),
            },
            { statistic: row.class, style: 'percent', href: pairsHref(row, { aspect: 'class' }) },
          ]),
        }}
      />
    </>
  );
}
