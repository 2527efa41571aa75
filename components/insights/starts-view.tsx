import type { ReactNode } from 'react';
import { ChartCard } from '@/components/charts/chart-card';
import { QuietLink } from '@/components/charts/figure';
import { LinkTabs, projectHref, runsHref } from '@/components/ui/links';
import { EmptyState } from '@/components/ui/page';
import type { Starts } from '@/lib/core/api/task-insights';
import { POSITION_BINS } from '@/lib/core/dashboard/corpus';
import { formatCount, formatPercent, plural } from '@/lib/core/format';
import { startSourceName } from '@/lib/core/insights/run-sets';
import type { StartFacet, StartSet } from '@/lib/core/insights/run-sets';
import { DiagnoseByRules } from './diagnose-by-rules';
import { Answer, Coverage, type Scope } from './task-parts';

interface Props extends Scope {
  starts: Starts;
  mayDiagnose: boolean;
}

const MOST_BARS = 10;
const ORDER: StartFacet[] = ['tool', 'class', 'actor', 'position'];
const FACETS: Record<StartFacet, { column: string; about: string }> = {
  class: { column: 'Class', about: 'The kind of mistake.' },
  actor: { column: 'Actor', about: 'Who took the step.' },
  tool: { column: 'Tool', about: 'The tool that the step calls, or that answers in it.' },
  position: { column: 'Position in the run (%)', about: 'How far through its run the step comes.' },
};

const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

function hrefOf(
  { project, filter, starts }: Props,
  facet: StartSet['facet'],
  value: string | null,
): string {
  return runsHref(project, {
    ...filter,
    start: JSON.stringify({ from: starts.from, facet, value }),
  });
}

function Lead(props: Props): ReactNode {
  const { counts, runs, from } = props.starts;
  const commonest = (facet: StartFacet) => counts[facet].find(({ value }) => value !== null);
  const [tool, kind, actor] = [commonest('tool'), commonest('class'), commonest('actor')];
  const count = (facet: StartFacet, row: { value: string | null; runs: number }) => (
    <QuietLink href={hrefOf(props, facet, row.value)}>{formatCount(row.runs)}</QuietLink>
  );
  const all = <QuietLink href={hrefOf(props, 'step', 'any')}>{plural(runs, 'failure')}</QuietLink>;
  const early = counts.position.slice(0, POSITION_BINS / 2).reduce((sum, bin) => sum + bin.runs, 0);
  // A tool leads only if it accounts for a fair part, as it does not where agents mostly talk.
  const title =
    tool && tool.runs >= runs / 10 ? (
      <>
        {count('tool', tool)} of {all} {tool.runs === 1 ? 'starts' : 'start'} at {tool.name}.
      </>
    ) : (
      actor && (
        <>
          {count('actor', actor)} of {all} {actor.runs === 1 ? 'starts' : 'start'} with {actor.name}
          .
        </>
      )
    );
  return (
    <Answer title={title}>
      {kind && (
        <>
          The commonest class is {kind.name}, with {count('class', kind)}.{' '}
        </>
      )}
      The first half of the run is where {formatPercent(early / runs)} start. This is counted from{' '}
      {startSourceName(from)} alone
      {from.startsWith('method:') ? ', which can name the wrong step.' : '.'}
    </Answer>
  );
}

function Facet({ facet, ...props }: Props & { facet: StartFacet }): ReactNode {
  const { column, about } = FACETS[facet];
  const data = props.starts.counts[facet].map(({ value, name, runs }) => ({
    ...{ name, count: runs, title: `${name}: ${plural(runs, 'run')}` },
    href: hrefOf(props, facet, value),
  }));
  const isCut = facet !== 'position' && data.length > MOST_BARS;
  const source = startSourceName(props.starts.from);
  return (
    <ChartCard
      title={`By ${facet}`}
      description={
        isCut
          ? `${about} The plot has the first ${MOST_BARS} of ${formatCount(data.length)}.`
          : about
      }
      spec={
        facet === 'position'
          ? { kind: 'columns', x: column, y: 'Runs', data }
          : { kind: 'bars', x: 'Runs', data: data.slice(0, MOST_BARS) }
      }
      table={{
        columns: [column, `Runs, from ${source}`],
        rows: data.map(({ name, count, href }) => [{ text: name }, { count, href }]),
      }}
    />
  );
}

export function StartsView(props: Props): ReactNode {
  const { project, filter, starts, mayDiagnose } = props;
  const { from, sources, runs, assisted, leftOut } = starts;
  const tabs = sources.map((source) => ({
    name: `${capitalised(startSourceName(source.from))} · ${formatCount(source.runs)}`,
    href: projectHref(project, 'insights/start', { ...filter, from: source.from }),
    current: source.from === from,
  }));
  const hasFailures = runs + leftOut.noStep + leftOut.unlabelled + leftOut.hidden > 0;
  const offer = mayDiagnose &&
    hasFailures &&
    !sources.some((source) => source.from === 'method:rules') && (
      <DiagnoseByRules project={project} filter={filter} />
    );
  const isGiven = (facet: StartFacet) => starts.counts[facet].some(({ value }) => value !== null);
  const coverage = (
    <Coverage
      notes={[
        runs &&
          (from === 'findings'
            ? 'Each run counts at its earliest finding, which need not be what broke it.'
            : 'A label that names several steps counts at the earliest.'),
        runs && !isGiven('class') && 'None gives a class.',
        runs && !isGiven('tool') && 'None of the steps uses a tool.',
        assisted && `Made with a model's answer in view: ${plural(assisted, 'label')}.`,
        leftOut.noStep && `Left out: ${plural(leftOut.noStep, 'run')} in which no step is named.`,
        leftOut.unlabelled &&
          `Left out: ${plural(leftOut.unlabelled, 'run')} that ${startSourceName(from)} do not cover.`,
        leftOut.hidden && `Left out to keep reviews blind: ${plural(leftOut.hidden, 'run')}.`,
      ]}
    />
  );
  const choice = tabs.length > 0 && (
    <div className="flex flex-wrap items-center justify-between gap-3">
      <LinkTabs label="Counted from" look="pills" tabs={tabs} />
      {runs > 0 && leftOut.unlabelled > 0 && offer}
    </div>
  );
  if (!hasFailures)
    return <EmptyState title="No failed runs" description="Import some, or widen the filter." />;
  if (runs === 0) {
    return (
      <>
        {choice}
        <EmptyState
          title="No step is marked as the start of a failure"
          description="That takes people's labels or a method's diagnoses. The built-in rules need no model, and a lead can start them here."
          actions={offer}
        />
        {coverage}
      </>
    );
  }
  return (
    <>
      <Lead {...props} />
      {choice}
      <div className="grid gap-4 lg:grid-cols-2">
        {ORDER.filter(isGiven).map((facet) => (
          <Facet key={facet} facet={facet} {...props} />
        ))}
      </div>
      {coverage}
    </>
  );
}
