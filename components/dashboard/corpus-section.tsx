import type { ReactNode } from 'react';
import { TableCard } from '@/components/charts/data-table';
import { QuietLink } from '@/components/charts/figure';
import { ButtonLink } from '@/components/ui/button';
import { projectHref, runsHref } from '@/components/ui/links';
import { EmptyState } from '@/components/ui/page';
import { listOmitted } from '@/lib/core/agreement/explain';
import type { Dashboard } from '@/lib/core/api/dashboard';
import type { RunFilter } from '@/lib/core/api/run-table';
import { positionName, type Corpus, type CorpusFilter } from '@/lib/core/dashboard/corpus';
import { plural } from '@/lib/core/format';
import { formatStatistic } from '@/lib/core/stats/statistic';
import { CountChart } from './work-charts';

interface Props {
  project: string;
  corpus: Corpus;
  filter: CorpusFilter;
}

const corpusHref = (project: string, filter: CorpusFilter) =>
  `${projectHref(project, 'dashboard', { ...filter })}#corpus`;

function GroupTable({
  project,
  corpus,
  filter,
  field,
}: Props & { field: keyof CorpusFilter }): ReactNode {
  const groups = corpus[`${field}s`];
  if (groups.every(({ name }) => name === null)) return null;
  const hrefOfRuns = (name: string | null, label: RunFilter['label']) =>
    runsHref(project, {
      ...filter,
      [field]: name ?? undefined,
      label,
      ...(name === null && { unstated: field }),
    });
  return (
    <TableCard
      title={`Corpus by ${field}`}
      description={`Choose a ${field} to narrow the plots and the other table to it.`}
      table={{
        columns: [
          field === 'model' ? 'Model' : 'Benchmark',
          'Commonest class',
          'Final labels',
          'Compound rate',
          'Decisive step in the first half',
        ],
        rows: groups.map(({ name, labels, classes, compoundRate, firstHalf }) => [
          name === null
            ? { text: 'Not stated' }
            : { text: name, href: corpusHref(project, { ...filter, [field]: name }) },
          { text: classes.find(({ id }) => id !== null)?.name ?? 'None' },
          { count: labels, href: hrefOfRuns(name, 'corpus') },
          { statistic: compoundRate, style: 'percent', href: hrefOfRuns(name, 'compound') },
          { statistic: firstHalf, style: 'percent', href: hrefOfRuns(name, 'early') },
        ]),
      }}
    />
  );
}

export function CorpusSection({ states, ...props }: Props & Pick<Dashboard, 'states'>): ReactNode {
  const { project, corpus, filter } = props;
  const omitted = listOmitted([
    [states.open, 'in review'],
    [states.disputed, 'disputed'],
    [states.unqueued, 'not queued'],
    [states.excluded, 'excluded'],
  ]);
  const { labels, verdicts, compoundRate, classes, positions } = corpus.chosen;
  const chosen = [filter.benchmark, filter.model].filter((name) => name !== undefined).join(', ');
  const hrefOfRuns = (more: RunFilter) => runsHref(project, { ...filter, ...more });
  return (
    <section id="corpus" className="flex scroll-mt-4 flex-col gap-4">
      <div className="flex items-start justify-between gap-4">
        <div className="min-w-0">
          <h2 className="text-base font-semibold wrap-anywhere">
            The corpus so far{chosen && `: ${chosen}`}
          </h2>
          {labels > 0 && (
            <p className="mt-0.5 text-muted">
              <QuietLink href={hrefOfRuns({ label: 'corpus' })}>
                {plural(labels, 'final label')}
              </QuietLink>
              , without controls. Compound rate:{' '}
              <QuietLink href={hrefOfRuns({ label: 'compound' })}>
                {formatStatistic(compoundRate, 'percent')}
              </QuietLink>
              . Every compound run needs a ruling, so a backlog keeps this rate low.
              {omitted && ` The project's figures leave out runs with no final label: ${omitted}.`}
            </p>
          )}
        </div>
        {chosen && <ButtonLink href={corpusHref(project, {})}>Show all</ButtonLink>}
      </div>
      {labels === 0 && (
        <EmptyState
          title="No final labels yet"
          description="A run gets one when its reviews agree or an adjudicator rules on it."
        />
      )}
      <div className="grid gap-4 empty:hidden lg:grid-cols-2">
        <CountChart
          kind="bars"
          title="Failure classes"
          description={`${plural(verdicts.decisive + verdicts.compound, 'decisive or compound label')}.`}
          subject="Class"
          unit="Runs"
          counts={classes.map(({ id, name, count }) => ({
            name,
            count,
            href: hrefOfRuns(
              id === null ? { label: 'unclassed' } : { label: 'failure', class: id },
            ),
          }))}
        />
        <CountChart
          kind="columns"
          title="Where the decisive step falls"
          description={`${plural(verdicts.decisive, 'decisive label')}. The first step is 0% and the last 100%.`}
          subject="Position in the run (%)"
          unit="Runs"
          counts={positions.map((count, at) => ({
            name: positionName(at),
            count,
            href: hrefOfRuns({ label: 'decisive', position: String(at) }),
          }))}
        />
      </div>
      <GroupTable {...props} field="benchmark" />
      <GroupTable {...props} field="model" />
    </section>
  );
}
