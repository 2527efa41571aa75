import type { ReactNode } from 'react';
import { readAddress } from '@/app/props';
import { EvaluationList } from '@/components/evaluations/evaluation-list';
import { StartEvaluation } from '@/components/evaluations/start-evaluation';
import { UnlessArchived } from '@/components/ui/archived';
import { ButtonLink } from '@/components/ui/button';
import { projectHref } from '@/components/ui/links';
import { EmptyState, Page } from '@/components/ui/page';
import { isAvailable } from '@/lib/core/api/releases';
import { listEvaluationMethods, listEvaluations } from '@/lib/server/evaluations';
import { load } from '@/lib/server/platform/http/load';
import { listReleases } from '@/lib/server/releases';
import type { ProjectProps } from '../../../props';

export const metadata = { title: 'Evaluations' };

export default async function EvaluationsPage(props: ProjectProps): Promise<ReactNode> {
  const { project, query } = await readAddress(props);
  const cursor = query.cursor;
  const [page, methods, { items }] = await Promise.all([
    load(listEvaluations, { project, cursor, limit: 20 }),
    load(listEvaluationMethods, { project }),
    load(listReleases, { project }),
  ]);
  const releases = items.filter(isAvailable).map(({ name }) => name);
  return (
    <Page
      title="Evaluations"
      description="Score methods on a release: can they find the decisive step, and how early?"
    >
      <EvaluationList project={project} page={page} cursor={cursor} />
      {releases.length > 0 ? (
        <UnlessArchived>
          <StartEvaluation project={project} releases={releases} methods={methods} />
        </UnlessArchived>
      ) : (
        <EmptyState
          title="Nothing to score yet"
          description="Methods are scored on a release, so that every figure can be made again."
          actions={
            <UnlessArchived>
              <ButtonLink variant="primary" href={projectHref(project, 'releases')}>
                Cut a release
              </ButtonLink>
            </UnlessArchived>
          }
        />
      )}
    </Page>
  );
}
