import type { ReactNode } from 'react';
import type { Dashboard } from '@/lib/core/api/dashboard';
import { DISPUTE_REASON_NAMES, RUN_STATE_NAMES, RUN_STATES } from '@/lib/core/protocol/run-state';
import { projectHref } from '../charts/href';
import { CountChart } from './count-chart';
import { runsHref } from './runs-href';

export function WorkCharts({
  project,
  dashboard,
  mayRule,
}: {
  project: string;
  dashboard: Dashboard;
  mayRule: boolean;
}): ReactNode {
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
