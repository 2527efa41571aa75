import type { ReactNode } from 'react';
import { ChartCard } from '@/components/charts/chart-card';
import { TableCard } from '@/components/charts/data-table';
import { Card } from '@/components/ui/page';
import type { Report } from '@/lib/core/evaluation/report';
import { provenance, rankedMethods, type ReportTable } from '@/lib/core/evaluation/tables';
import { formatStatistic } from '@/lib/core/stats/statistic';

interface LeaderboardProps {
  report: Report;
  table: ReportTable;
  missesHref: (method: string) => string;
}

export function Leaderboard({ report, table, missesHref }: LeaderboardProps): ReactNode {
  const methods = rankedMethods(report);
  const rows = methods.map(([name, { n, hits }], at) => [
    ...(table.rows[at] ?? []),
    { count: n - hits, href: missesHref(name) },
  ]);
  const figures = [
    { name: 'two annotators', figure: report.humanAgreement.exact },
    ...methods.map(([name, method]) => ({ name, figure: method.exact })),
    { name: 'uniform guess', figure: report.chance },
  ].filter(({ figure }) => figure.value !== null);
  const data = figures.map((row) => ({ ...row, title: formatStatistic(row.figure, 'percent') }));
  return (
    <>
      <TableCard
        title="Leaderboard"
        description={table.description}
        table={{ columns: [...table.columns, 'Misses'], rows }}
      />
      {data.length > 0 && (
        <ChartCard
          title="Exact accuracy"
          spec={{ kind: 'intervals', x: 'Exact accuracy', percent: true, data }}
        />
      )}
    </>
  );
}

export function LeadTimeCharts({ report }: { report: Report }): ReactNode {
  return (
    <div className="grid gap-6 lg:grid-cols-2">
      {rankedMethods(report).map(([name, method]) => {
        const data = method.leadTime.flatMap(
          ({ threshold, committed, lead, exact, falseAlarms }) => {
            const title = `Threshold ${threshold}. False alarms: ${formatStatistic(falseAlarms, 'percent')}`;
            return !committed.value ? [] : [{ x: lead.value ?? 0, share: exact, title }];
          },
        );
        return (
          data.length > 0 && (
            <ChartCard
              key={name}
              title={`${name} in flight`}
              description={`On the finished run: ${formatStatistic(method.exact, 'percent')}.`}
              spec={{
                kind: 'curve',
                x: 'Mean steps left at the first commitment',
                y: 'Exact accuracy',
                data,
              }}
            />
          )
        );
      })}
    </div>
  );
}

export function Provenance({ report }: { report: Report }): ReactNode {
  const methods = rankedMethods(report).map(([name, { description }]) => [name, description]);
  return (
    <Card title="How these figures were made">
      <p className="max-w-4xl text-muted">{report.notes.join(' ')}</p>
      <dl className="mt-3 grid grid-cols-[max-content_1fr] gap-x-5 gap-y-1 text-xs">
        {[...methods, ...provenance(report)].map(([name, value]) => (
          <div key={name} className="contents">
            <dt className="text-muted">{name}</dt>
            <dd className="wrap-anywhere">{value}</dd>
          </div>
        ))}
      </dl>
    </Card>
  );
}
