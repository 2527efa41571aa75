import type { ReactNode } from 'react';
import { TableCard } from '@/components/charts/data-table';
import { ButtonLink } from '@/components/ui/button';
import { projectHref } from '@/components/ui/links';
import { EmptyState, Page } from '@/components/ui/page';
import type { Selection } from '@/lib/core/agreement/selection';
import type { Scope } from '@/lib/core/api/agreement';
import type { OutputOf } from '@/lib/core/api/routes';
import { formatCount, plural } from '@/lib/core/format';
import { RUN_STATE_NAMES } from '@/lib/core/protocol/run-state';

/** The address of the runs behind a figure. */
export type PairsHref = (selection: Partial<Selection>) => string;

export function pairsHrefFor(project: string, { cohort }: Scope): PairsHref {
  return (selection) => projectHref(project, 'agreement/runs', { cohort, ...selection });
}

export function PairList({
  project,
  selection,
  list: { items, total, agreeing, description, nextCursor },
}: {
  project: string;
  selection: Selection;
  list: OutputOf<'GET /projects/{project}/agreement/pairs'>;
}): ReactNode {
  const other =
    selection.against === 'final' || selection.against === 'ruled' ? 'Final label' : 'B';
  return (
    <Page
      title="Runs behind the figure"
      description={description}
      actions={
        <ButtonLink href={projectHref(project, 'agreement', { cohort: selection.cohort })}>
          Back to agreement
        </ButtonLink>
      }
    >
      {items.length === 0 ? (
        <EmptyState
          title="No pairs match"
          description="The reviews may have changed since this link was made."
        />
      ) : (
        <TableCard
          title="Pairs"
          description={`${formatCount(agreeing)} of ${plural(total, 'pair')} agree. Disagreements come first.${items.some(({ state }) => state === 'disputed') ? ' On a disputed run the two answers are sorted, so A and B do not reveal who gave which.' : ''}${items.length < total ? ` This page and its download hold ${items.length}.` : ''}`}
          table={{
            columns: ['Run', 'Steps', 'A', other, 'Agree', 'State'],
            rows: items.map(({ run, runName, task, stepCount, a, b, agrees, state }) => [
              { text: runName, note: task, href: projectHref(project, `runs/${run}`) },
              { count: stepCount },
              { text: a.answer, note: a.reviewer ?? undefined },
              { text: b.answer, note: b.reviewer ?? undefined },
              { text: agrees ? 'Yes' : 'No' },
              { text: RUN_STATE_NAMES[state] },
            ]),
          }}
        />
      )}
      {nextCursor && (
        <ButtonLink
          className="self-end"
          href={projectHref(project, 'agreement/runs', { ...selection, cursor: nextCursor })}
        >
          Next page
        </ButtonLink>
      )}
    </Page>
  );
}
