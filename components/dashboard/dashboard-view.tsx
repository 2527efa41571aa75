import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { explainHidden } from '@/lib/core/agreement/explain';
import type { Dashboard } from '@/lib/core/api/dashboard';
import type { CorpusFilter } from '@/lib/core/dashboard/corpus';
import { can, type Role } from '@/lib/core/protocol/permissions';
import { projectHref } from '../charts/href';
import { ButtonLink } from '../ui/button';
import { Notice } from '../ui/notice';
import { EmptyState, Page } from '../ui/page';
import { CorpusSection } from './corpus-section';
import { ProgressTiles } from './progress-tiles';
import { AnnotatorsTable, ArmsTable } from './team-tables';
import { WorkCharts } from './work-charts';

export function DashboardView({
  project,
  dashboard,
  filter,
  roles,
}: {
  project: string;
  dashboard: Dashboard;
  filter: CorpusFilter;
  roles: Role[];
}): ReactNode {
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
      {arms && <ArmsTable project={project} arms={arms} />}
      <CorpusSection project={project} corpus={corpus} states={states} filter={filter} />
      {annotators.length > 0 && <AnnotatorsTable project={project} annotators={annotators} />}
    </Page>
  );
}
