import type { ReactNode } from 'react';
import { ChartCard } from '@/components/charts/chart-card';
import { WAYS, type ChartSpec } from '@/components/charts/chart-spec';
import { TableCard } from '@/components/charts/data-table';
import type { Cell, TableData } from '@/lib/core/table-data';
import { ButtonLink, Link } from '@/components/ui/button';
import { LinkTabs, projectHref, runsHref, type Query } from '@/components/ui/links';
import { EmptyState } from '@/components/ui/page';
import type { Shares } from '@/lib/core/api/shares';
import { formatCount, formatPercent, plural } from '@/lib/core/format';
import { isVerdict } from '@/lib/core/insights/shares';
import { formatStatistic, formatValue } from '@/lib/core/stats/statistic';
import { SampleCard, type SampleProps } from './sample-card';

type Props = SampleProps & { within: number };
type Row = Shares['shares'][number];
type Way = keyof typeof WAYS;

const WIDTHS = [10, 5, 3];

const best = ({ corrected, model }: Row): number => corrected.value ?? model.value ?? 0;

/** Classes from the largest down, then verdicts. */
function ordered(shares: Row[]): Row[] {
  const classes = shares.filter(({ key }) => !isVerdict(key)).sort((a, b) => best(b) - best(a));
  return [...classes, ...shares.filter(({ key }) => isVerdict(key))];
}

/** A corrected share is no count of runs, so it opens those that it is a share of. */
function hrefOf({ project, filter, sample, method }: Props, { key }: Row, way: Way): string {
  const scope = sample ? { sample: String(sample.id) } : filter;
  const shareOf = method ?? undefined;
  if (way === 'model') return runsHref(project, { ...scope, shareOf, modelSaid: key });
  if (way === 'corrected') return runsHref(project, scope);
  return runsHref(project, { ...scope, ...(!sample && { shareOf }), peopleSaid: key });
}

function headline({ shares, sample, method, runs, whyNotCorrected, exploratory }: Props): {
  title: string;
  description: string;
} {
  const top = ordered(shares).find(({ corrected }) => corrected.value !== null);
  if (top && sample) {
    const percent = (value: number | null): string => formatPercent(value ?? 0);
    const { value, low, high } = top.corrected;
    const what = isVerdict(top.key)
      ? 'have a decisive step'
      : `are failures of the class “${top.name}”`;
    const own =
      top.model.value === null
        ? ''
        : ` Uncorrected, “${method}” gives ${percent(top.model.value)}.`;
    return {
      title: `About ${percent(value)} of these ${plural(runs, 'run')} ${what}`,
      description: `The 95% interval is ${percent(low)} to ${percent(high)}, from ${plural(sample.labelled, 'blind label')}.${own}`,
    };
  }
  if (!sample) {
    return {
      title: `Nobody has checked the counts from “${method}”`,
      description:
        'Models miscount, sometimes by a factor of several. Label a random sample without seeing its diagnoses, and each share is corrected and given an interval.',
    };
  }
  if (!sample.waiting) {
    return {
      title: 'These shares are not corrected',
      description: `That is because ${whyNotCorrected}.`,
    };
  }
  return {
    title: `${plural(sample.waiting, 'run')} ${exploratory ? 'to label' : 'to review or rule on'} before the shares are corrected`,
    description: 'Until then, those runs are in no figure here.',
  };
}

function shareTable(props: Props, rows: Row[], ways: Way[]): TableData {
  const more = ({ moreLabels, corrected }: Row): Cell => {
    if (moreLabels !== null) return { count: moreLabels };
    return { text: corrected.value === null ? 'Would not help' : 'Too many skipped' };
  };
  if (ways.length === 1 && ways[0] === 'model') {
    return {
      columns: ['Class or verdict', 'Runs', 'Model’s share'],
      rows: rows.map((row) => [
        { text: row.name },
        {
          count: Math.round((row.model.value ?? 0) * row.model.n),
          href: hrefOf(props, row, 'model'),
        },
        { text: formatValue(row.model.value, 'percent') },
      ]),
    };
  }
  const corrects = ways.includes('corrected');
  return {
    columns: [
      'Class or verdict',
      ...ways.map((way) => WAYS[way]),
      ...(corrects ? [`More labels for ±${props.within} points`] : []),
    ],
    rows: rows.map((row) => [
      { text: row.name },
      ...ways.map((way): Cell => ({
        statistic: row[way],
        style: 'percent',
        href: hrefOf(props, row, way),
      })),
      ...(corrects ? [more(row)] : []),
    ]),
  };
}

function sharePlot(props: Props, rows: Row[], ways: Way[]): ChartSpec {
  return {
    kind: 'shares',
    x: 'Share of runs',
    names: rows.map(({ name }) => name),
    data: rows.flatMap((share, row) =>
      ways
        .filter((way) => share[way].value !== null)
        .map((way) => ({
          ...{ row, way, figure: share[way], href: hrefOf(props, share, way) },
          title: `${share.name}, ${WAYS[way].toLowerCase()}: ${formatStatistic(share[way], 'percent')}`,
        })),
    ),
  };
}

function Choices(props: Props): ReactNode {
  const { project, filter, methods, method, within, whyNotCorrected } = props;
  const href = (change: Query): string =>
    projectHref(project, 'insights/shares', {
      ...filter,
      method: method ?? undefined,
      within,
      ...change,
    });
  return (
    <div className="flex flex-wrap items-center gap-2 text-xs text-muted">
      Method
      <LinkTabs
        label="Method"
        look="pills"
        tabs={methods.map((name) => ({
          name,
          href: href({ method: name }),
          current: name === method,
        }))}
      />
      {!whyNotCorrected && (
        <>
          <span className="ml-auto">Aim for</span>
          <LinkTabs
            label="Aim for"
            look="pills"
            tabs={WIDTHS.map((points) => ({
              name: `±${points} points`,
              href: href({ within: points }),
              current: points === within,
            }))}
          />
        </>
      )}
    </div>
  );
}

export function SharesPage(props: Props): ReactNode {
  const { project, methods, method, shares, sample, runs, hidden, otherSamples, whyNotCorrected } =
    props;
  if (!methods.length && !sample) {
    return (
      <EmptyState
        title="Nothing has been diagnosed yet"
        description="Once a method has diagnosed the runs, this page counts its answers, and corrects the counts from a sample that you label. The rules need no model."
        actions={
          <ButtonLink variant="primary" href={projectHref(project, 'diagnoses')}>
            Diagnose the runs
          </ButtonLink>
        }
      />
    );
  }
  const rows = ordered(shares);
  const ways = (Object.keys(WAYS) as Way[]).filter((way) =>
    rows.some((row) => row[way].value !== null),
  );
  const people = sample
    ? 'People’s shares are of the sample’s blind labels alone.'
    : 'People’s shares are of the runs that they chose to label, so they say nothing of the others.';
  return (
    <>
      <Choices {...props} />
      {sample || runs + hidden > 0 ? (
        <SampleCard {...props} {...headline(props)} />
      ) : (
        <EmptyState title={`${method} has diagnosed none of these runs`} />
      )}
      {rows.length > 0 && (
        <>
          <ChartCard
            title={whyNotCorrected ? 'Shares, not corrected' : 'Shares, with 95% intervals'}
            spec={sharePlot(props, rows, ways)}
          />
          <TableCard
            title="Shares"
            description={`Of ${plural(runs, 'run')}. ${ways.includes('people') ? people : ''} A diagnosis with no step counts as “No failure”. ${whyNotCorrected ? `None is corrected: ${whyNotCorrected}.` : ''}`}
            table={shareTable(props, rows, ways)}
          />
        </>
      )}
      {otherSamples.length > 0 && (
        <p className="flex flex-wrap gap-x-3 text-xs text-muted">
          Samples drawn with other filters:
          {otherSamples.map(({ id, size, filter }) => (
            <Link key={id} className="link" href={projectHref(project, 'insights/shares', filter)}>
              sample {id}, of {formatCount(size)}
            </Link>
          ))}
        </p>
      )}
    </>
  );
}
