import type { ReactNode } from 'react';
import { ChartCard } from '@/components/charts/chart-card';
import { TableCard } from '@/components/charts/data-table';
import type { ReviewerRow } from '@/lib/core/agreement/reviewers';
import { formatStatistic } from '@/lib/core/stats/statistic';
import type { PairsHref } from './pair-list';

export function Reviewers({
  rows,
  pairsHref,
}: {
  rows: ReviewerRow[];
  pairsHref: PairsHref;
}): ReactNode {
  const steps = (reviewer: string, against?: 'differing' | 'final' | 'ruled') =>
    pairsHref({ aspect: 'step', reviewer, against });
  return (
    <>
      {rows.some((row) => row.offset.n > 0) && (
        <ChartCard
          title="Who marks earlier or later"
          description="Each reviewer's step minus the other's, on average, with the 95% interval. Left of zero is earlier."
          spec={{
            kind: 'intervals',
            x: 'Steps later than the other reviewer',
            percent: false,
            data: rows.map(({ key, name, offset }) => ({
              name,
              figure: offset,
              title: `${name}: ${formatStatistic(offset, 'steps')}`,
              href: steps(key),
            })),
          }}
        />
      )}
      <TableCard
        title="Agreement by reviewer"
        description="An agreed final label is made from the reviews themselves, so agreement with it looks high. The last column compares with rulings only."
        table={{
          columns: [
            'Reviewer',
            'Steps later',
            'Earlier, when they differ',
            'Same verdict as final',
            'Same step as final',
            'Same step as ruling',
          ],
          rows: rows.map((row) => [
            { text: row.name },
            { statistic: row.offset, style: 'steps', href: steps(row.key) },
            { statistic: row.earlier, style: 'percent', href: steps(row.key, 'differing') },
            {
              statistic: row.finalVerdict,
              style: 'percent',
              href: pairsHref({ reviewer: row.key, against: 'final' }),
            },
            { statistic: row.finalStep, style: 'percent', href: steps(row.key, 'final') },
            { statistic: row.ruledStep, style: 'percent', href: steps(row.key, 'ruled') },
          ]),
        }}
      />
    </>
  );
}
