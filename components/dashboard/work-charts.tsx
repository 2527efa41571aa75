import type { ReactNode } from 'react';
import { ChartCard } from '@/components/charts/chart-card';
import { projectHref, runsHref } from '@/components/ui/links';
import type { Dashboard } from '@/lib/core/api/dashboard';
import { formatCount } from '@/lib/core/format';
import { DISPUTE_REASON_NAMES, RUN_STATE_NAMES, RUN_STATES } from '@/lib/core/protocol/run-state';

interface CountChartProps {
  kind: 'bars' | 'columns';
  title: string;
  description?: string;
  subject: string;
  unit: string;
  counts: { name: string; count: number; href?: string }[];
}

/** Counts as bars or columns. `subject` and `unit` head the two columns of its table. */
export function CountChart(props: CountChartProps): ReactNode {
  const { kind, title, description, subject, unit, counts } = props;
  if (!counts.some(({ count }) => count > 0)) return null;
  const data = counts.map((row) => ({ ...row, title: `${row.name}: ${formatCount(row.count)}` }));
  return (
    <ChartCard
      title={title}
      description={description}
      spec={kind === 'bars' ? { kind, x: unit, data } : { kind, x: subject, y: unit, data }}
      table={{
        columns: [subject, unit],
        rows: counts.map(({ name, count, href }) => [{ text: name }, { count, href }]),
      }}
    />
  );
}

interface WorkChartsProps {
  project: string;
  dashboard: Dashboard;
  mayRule: boolean;
}

export function WorkCharts({ project, dashboard, mayRule }: WorkChartsProps): ReactNode {
  const { states, backlog, throughput } = dashboard;
  return (
    <div className="grid gap-4 empty:hidden lg:grid-cols-2 lg:[&>:last-child:nth-child(odd)]:col-span-2">
      <CountChart
        kind="bars"
        title="Runs in each state"
        subject="State"
        unit="Runs"
        counts={RUN_STATES.map((state) => ({
          name: RUN_STATE_NAMES[state],
          count: states[state],
          href: runsHref(project, { state }),
        }))}
      />
      <CountChart
        kind="bars"
        title="Backlog by reason"
        description="A disputed run can have several reasons."
        subject="Reason"
        unit="Runs"
        counts={backlog.reasons.map(({ reason, count }) => ({
          name: DISPUTE_REASON_NAMES[reason],
          count,
          href: mayRule
            ? projectHref(project, 'adjudicate', { reason })
            : runsHref(project, { reason }),
        }))}
      />
      {(['Reviews', 'Rulings'] as const).map((unit) => (
        <CountChart
          key={unit}
          kind="columns"
          title={`${unit} a day`}
          description={
            unit === 'Reviews'
              ? 'By the day on which each was first submitted. Imported labels are left out.'
              : 'Those that still stand. A ruling that was reopened is left out.'
          }
          subject="Day (UTC)"
          unit={unit}
          counts={throughput.map(({ day, reviews, rulings }) => ({
            name: day,
            count: unit === 'Reviews' ? reviews : rulings,
            href: runsHref(project, unit === 'Reviews' ? { reviewedOn: day } : { ruledOn: day }),
          }))}
        />
      ))}
    </div>
  );
}
