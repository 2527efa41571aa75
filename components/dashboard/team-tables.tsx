import type { ReactNode } from 'react';
import type { Dashboard } from '@/lib/core/api/dashboard';
import type { Arms } from '@/lib/core/dashboard/arms';
import { PACE_DAYS } from '@/lib/core/dashboard/forecast';
import { formatValue } from '@/lib/core/stats/statistic';
import { TableCard } from '../charts/data-table';

export function ArmsTable({ arms }: { arms: Arms }): ReactNode {
  return (
    <TableCard
      title="Assisted against blind reviews"
      description="Reviews from the period in which suggestions were shown. The blind row says how often people chose the suggested step without seeing it."
      table={{
        columns: ['Arm', 'Reviews', 'Median time per review', 'Chose the suggested step'],
        rows: (['assisted', 'blind'] as const).map((arm) => [
          { text: arm === 'assisted' ? 'Assisted' : 'Blind' },
          { count: arms[arm].reviews },
          { statistic: arms[arm].medianSeconds, style: 'seconds' },
          { statistic: arms[arm].suggestedStep, style: 'percent' },
        ]),
      }}
    />
  );
}

export function AnnotatorsTable({ annotators }: Pick<Dashboard, 'annotators'>): ReactNode {
  return (
    <TableCard
      title="Annotators"
      table={{
        columns: ['Name', 'Median time per review', 'Reviews', `Last ${PACE_DAYS} days`],
        rows: annotators.map(({ name, reviews, recent, medianSeconds }) => [
          { text: name },
          { text: medianSeconds === null ? 'Not timed' : formatValue(medianSeconds, 'seconds') },
          { count: reviews },
          { count: recent },
        ]),
      }}
    />
  );
}
