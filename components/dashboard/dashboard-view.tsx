import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { TableCard } from '@/components/charts/data-table';
import { ButtonLink } from '@/components/ui/button';
import { projectHref, runsHref } from '@/components/ui/links';
import { EmptyState, Page } from '@/components/ui/page';
import { Notice } from '@/components/ui/status';
import { explainHidden } from '@/lib/core/agreement/explain';
import type { Dashboard } from '@/lib/core/api/dashboard';
import type { CorpusFilter } from '@/lib/core/dashboard/corpus';
import { PACE_DAYS } from '@/lib/core/dashboard/forecast';
import type { Arms } from '@/lib/core/dashboard/times';
import { can, type Role } from '@/lib/core/protocol/permissions';
import { CorpusSection } from './corpus-section';
import { DisputeKinds } from './dispute-kinds';
import { ProgressTiles } from './progress-tiles';
import { SkipsTable, type Skips } from './skips-table';
import { WorkCharts } from './work-charts';

function ArmsTable({ project, arms }: { project: string; arms: Arms }): ReactNode {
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

function AnnotatorsTable({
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

interface DashboardViewProps {
  project: string;
  dashboard: Dashboard;
  filter: CorpusFilter;
  roles: Role[];
  /** For a lead. */
  skips?: Skips;
}

export function DashboardView(props: DashboardViewProps): ReactNode {
  const { project, dashboard, filter, roles, skips } = props;
  const isLead = can(roles, 'manage');
  const { states, hiddenRuns, heldBack, obstacles, arms, annotators, corpus } = dashboard;
  if (hiddenRuns === 0 && Object.values(states).every((count) => count === 0)) {
    return (
      <Page title="Dashboard">
        <EmptyState
          title="No runs yet"
          description="Once a lead imports runs, this page follows the reviews, the disputes and the corpus."
          actions={
            isLead && (
              <ButtonLink variant="primary" href={projectHref(project, 'import')}>
                Import runs
              </ButtonLink>
            )
          }
        />
      </Page>
    );
  }
  return (
    <Page
      title="Dashboard"
      actions={
        isLead &&
        obstacles.length > 0 && (
          <>
            <ButtonLink href={projectHref(project, 'manage')}>People</ButtonLink>
            <ButtonLink href={projectHref(project, 'manage/policy')}>Policy</ButtonLink>
          </>
        )
      }
    >
      <div className="flex flex-col gap-2 empty:hidden">
        {obstacles.map(({ kind, message }) => (
          <Notice key={kind} tone="warn" className="flex gap-2">
            <TriangleAlert aria-hidden className="mt-0.5 size-4 shrink-0" />
            {message}
          </Notice>
        ))}
        <Notice>
          {hiddenRuns > 0 &&
            `${explainHidden(dashboard)}${hiddenRuns > heldBack ? ' The forecast counts the runs that you are blind to as unreviewed.' : ''}`}
        </Notice>
      </div>
      <ProgressTiles project={project} dashboard={dashboard} />
      <WorkCharts mayRule={can(roles, 'adjudicate')} project={project} dashboard={dashboard} />
      <DisputeKinds project={project} kinds={dashboard.disputeKinds} />
      {arms && <ArmsTable project={project} arms={arms} />}
      <CorpusSection project={project} corpus={corpus} states={states} filter={filter} />
      {annotators.length > 0 && <AnnotatorsTable project={project} annotators={annotators} />}
      {skips && <SkipsTable project={project} skips={skips} />}
    </Page>
  );
}
