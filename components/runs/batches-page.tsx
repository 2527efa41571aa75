'use client';

import type { ReactNode } from 'react';
import { UnlessArchived } from '@/components/ui/archived';
import { ButtonLink } from '@/components/ui/button';
import { DialogButton } from '@/components/ui/dialog';
import { projectHref } from '@/components/ui/links';
import { ListPages } from '@/components/ui/list-pages';
import { Card, EmptyState, Page } from '@/components/ui/page';
import { Notice } from '@/components/ui/status';
import { Time } from '@/components/ui/time';
import type { BatchView } from '@/lib/core/api/batches';
import type { Facets } from '@/lib/core/api/run-table';
import { describeRecipe } from '@/lib/core/batches/describe-recipe';
import { formatCount, plural } from '@/lib/core/format';
import type { Policy } from '@/lib/core/protocol/policy';
import { BatchDialog, StrataTable } from './batch-dialog';

function BatchCard({ project, batch }: { project: string; batch: BatchView }): ReactNode {
  const { name, recipe, runs, reviewed, createdAt } = batch;
  return (
    <Card
      title={name}
      description={
        <>
          {formatCount(reviewed)} of {plural(runs, 'run')} fully reviewed. Drawn{' '}
          <Time value={createdAt} />.
        </>
      }
      actions={
        <ButtonLink size="sm" href={projectHref(project, 'runs', { batch: name })}>
          Show its runs
        </ButtonLink>
      }
    >
      <p className="wrap-anywhere">{recipe ? describeRecipe(recipe) : 'No recipe was recorded.'}</p>
      {recipe && recipe.strata.length > 0 && (
        <details className="mt-2">
          <summary className="cursor-pointer py-1 text-muted">
            {plural(recipe.strata.length, 'stratum', 'strata')}
          </summary>
          <StrataTable recipe={recipe} />
        </details>
      )}
    </Card>
  );
}

interface BatchesPageProps {
  project: string;
  batches: { items: BatchView[]; nextCursor: string | null };
  facets: Facets;
  policy: Policy;
}

export function BatchesPage({ project, batches, facets, policy }: BatchesPageProps): ReactNode {
  return (
    <Page
      title="Batches"
      description="A batch is a seeded random sample of runs, with its own reviewers and tolerance. Its recipe goes into every release's datasheet."
      actions={
        <UnlessArchived>
          <DialogButton variant="primary" dialog={<BatchDialog {...{ project, facets, policy }} />}>
            Draw a batch
          </DialogButton>
        </UnlessArchived>
      }
    >
      <Notice>
        {!policy.autoQueue && 'Imported runs wait outside the queue until you draw or queue them.'}
      </Notice>
      {batches.items.length === 0 && (
        <EmptyState
          title="No batch yet"
          description="Draw one to review a documented sample and not every run."
        />
      )}
      {batches.items.map((batch) => (
        <BatchCard key={batch.name} project={project} batch={batch} />
      ))}
      <ListPages nextCursor={batches.nextCursor} />
    </Page>
  );
}
