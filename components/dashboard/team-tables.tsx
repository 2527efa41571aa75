import type { ReactNode } from 'react';
import type { Dashboard } from '@/lib/core/api/dashboard';
import type { Arms } from '@/lib/core/dashboard/arms';
import { PACE_DAYS } from '@/lib/core/dashboard/forecast';
import { TableCard } from '../charts/data-table';
import { runsHref } from './runs-href';

export function ArmsTable({ project, arms }: { project: string; arms: Arms }): ReactNode {
  return (
    <TableCard
      title="Assisted against blind reviews"
      description="Reviews from the period in which suggestions were shown. The blind row says how often people chose the suggested step without seeing it."
      table={{
        columns: ['Arm', 'Reviews', 'Median time per review', 'Chose the suggested step'],
        rows: (['assisted', 'blind'] as const).map((arm) => {
          const href = runsHref(project, { review: arm });
          return [
            { text: arm === 'assisted' ? 'Assisted' : 'Blind' },
            { count: arms[arm].reviews, href },
            { statistic: arms[arm].medianSeconds, style: 'seconds', href },
            { statistic: arms[arm].suggestedStep, style: 'percent', href },
          ];
        }),
      }}
    />
  );
}

export function AnnotatorsTable({
  project,
  annotators,
}: { project: string } & Pick<Dashboard, 'annotators'>): ReactNode {
  return (
    <TableCard
      title="Annotators"
      table={{
        columns: ['Name', 'Reviews', `Last ${PACE_DAYS} days`, 'Median time per review'],
        rows: annotators.map(({ id: reviewer, name, reviews, recent, medianSeconds }) => [
          { text: name },
          { count: reviews, href: runsHref(project, { reviewer }) },
          { count: recent, href: runsHref(project, { reviewer, review: 'recent' }) },
          {
            statistic: medianSeconds,
            style: 'seconds',
            href: runsHref(project, { reviewer, review: 'timed' }),
          },
        ]),
      }}
    />
  );
}
