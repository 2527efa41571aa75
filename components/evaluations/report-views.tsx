import type { ReactNode } from 'react';
import { ChartCard } from '@/components/charts/chart-card';
import { TableCard } from '@/components/charts/data-table';
import { Card } from '@/components/ui/page';
import type { Report } from '@/lib/core/evaluation/report';
import { provenance, rankedMethods, type ReportTable } from '@/lib/core/evaluation/tables';
import { LEAD_TIME_CAPTION, leadTimeCurves } from '@/lib/core/evaluation/tables/curves';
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
        latex={table}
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
  return leadTimeCurves(report).map((curves) => (
    <ChartCard
      key={curves.title}
      title={curves.title}
      description={LEAD_TIME_CAPTION}
      spec={{ kind: 'lead-time', ...curves }}
    />
  ));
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
