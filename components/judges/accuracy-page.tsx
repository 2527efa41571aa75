import type { ReactNode } from 'react';
import { TableCard } from '@/components/charts/data-table';
import type { Cell, TableData } from '@/lib/core/table-data';
import { ButtonLink, Link } from '@/components/ui/button';
import { LinkTabs, projectHref } from '@/components/ui/links';
import { EmptyState } from '@/components/ui/page';
import { Notice } from '@/components/ui/status';
import type { Accuracy, Basis, MethodAccuracy } from '@/lib/core/api/accuracy';
import { formatCount, plural } from '@/lib/core/format';
import type { Statistic } from '@/lib/core/stats/statistic';

type Props = Accuracy & { project: string };

const BASES: Record<Basis, string> = {
  final: 'Final labels',
  derived: 'Derived first wrong step',
};

const percent = (statistic: Statistic): Cell => ({ statistic, style: 'percent' });
const hrefOf = (project: string, basis: Basis): string =>
  projectHref(project, 'diagnoses/accuracy', { basis });

function nameCell({ method, setUps }: MethodAccuracy): Cell {
  const mixed = `Mixes ${setUps} versions of its model, prompt or guideline`;
  return { text: method, note: setUps > 1 ? mixed : undefined };
}

/** One row for each method that has these slices. */
function sliceTable<Slice extends string>(
  methods: MethodAccuracy[],
  slicesOf: (method: MethodAccuracy) => Record<Slice, Statistic> | undefined,
  headings: Record<Slice, string>,
): TableData {
  const names = Object.keys(headings) as Slice[];
  return {
    columns: ['Method', ...names.map((name) => headings[name])],
    rows: methods.flatMap((method) => {
      const slices = slicesOf(method);
      return slices
        ? [[{ text: method.method }, ...names.map((name) => percent(slices[name]))]]
        : [];
    }),
  };
}

function Coverage({ project, basis, labelled, hidden, withheld }: Props): ReactNode {
  const leftOut = [
    labelled.assisted &&
      `${plural(labelled.assisted, 'run')} labelled with a model’s help or with other labels in view`,
    labelled.noSingleStep && `${plural(labelled.noSingleStep, 'run')} with no single decisive step`,
    withheld &&
      `${plural(withheld, 'diagnosis', 'diagnoses')} made with a grading that the project now hides`,
    labelled.withoutTurns &&
      `from same-turn accuracy only, ${plural(labelled.withoutTurns, 'run')} whose turns are still being worked out`,
  ].filter(Boolean);
  return (
    <Notice className="flex flex-col gap-1">
      {basis === 'derived' && (
        <p>
          People checked these runs for errors, but named no decisive step. Methods are scored
          against the earliest finding of the highest impact, which need not be the step that broke
          the run.
        </p>
      )}
      <p>
        Covers {plural(labelled.withStep, 'run')} with a{' '}
        {basis === 'derived' ? 'derived' : 'decisive'} step, and{' '}
        {formatCount(labelled.nothingWrong)} in which people found nothing wrong.{' '}
        {leftOut.length > 0 && `Left out: ${leftOut.join('; ')}.`}
      </p>
      {hidden > 0 && (
        <p>
          Left out{leftOut.length > 0 && ' too'}: {plural(hidden, 'diagnosed run')} whose reviews
          are not in, and whose labels you have not chosen to see on{' '}
          <Link href={projectHref(project, 'diagnoses')} className="link">
            Diagnoses
          </Link>
          .
        </p>
      )}
    </Notice>
  );
}

function Tables({ basis, labelled, methods, pairs }: Props): ReactNode {
  const against = basis === 'derived' ? ' (derived step)' : '';
  const byConfidence = sliceTable(methods, (method) => method.byConfidence, {
    high: 'High',
    medium: 'Medium',
    low: 'Low',
  });
  const byVotes = sliceTable(methods, (method) => method.byVotes, {
    all: 'All agree',
    most: 'Most agree',
    split: 'No majority',
  });
  const right =
    'How often the answer is people’s. “No step” is right where they found nothing wrong.';
  return (
    <>
      <TableCard
        title={`Accuracy${against}`}
        description="Each method on the labelled runs that it has diagnosed. A false alarm names a step where people found nothing wrong. The 95% intervals resample tasks."
        table={{
          columns: ['Method', 'Exact step', 'Same turn', 'Class', 'False alarms'],
          rows: methods.map((method) => [
            nameCell(method),
            ...[method.exact, method.sameTurn, method.failureClass, method.falseAlarms].map(
              percent,
            ),
          ]),
        }}
      />
      {byVotes.rows.length > 0 && (
        <TableCard
          title={`Panels, by how far their methods agree${against}`}
          description={right}
          table={byVotes}
        />
      )}
      {byConfidence.rows.length > 0 && (
        <TableCard
          title={`By the method’s own confidence${against}`}
          description={right}
          table={byConfidence}
        />
      )}
      <TableCard
        title={`Answers and cost${against}`}
        description={`Of ${plural(labelled.withStep, 'run')} with a step. Naming no step and failing to answer count as misses. A method is not scored on a run that was among its precedents.`}
        table={{
          columns: [
            'Method',
            'Scored',
            'Right',
            'Named no step',
            'Failed',
            'Mean tokens a run',
            'Precedents left out',
          ],
          rows: methods.map(({ method, runs, hits, abstained, failed, precedents, tokens }) => [
            { text: method },
            ...[runs, hits, abstained, failed].map((count) => ({ count })),
            { statistic: tokens, style: 'count' },
            { count: precedents },
          ]),
        }}
      />
      {pairs.length > 0 && (
        <TableCard
          title={`Paired differences${against}`}
          description="Exact accuracy on the runs that both have diagnosed. p is a sign test over tasks, corrected for the number of pairs."
          table={{
            columns: [
              'Ahead',
              'Behind',
              'Only the first right',
              'Only the second',
              'Difference',
              'p',
            ],
            rows: pairs.map(({ a, b, onlyA, onlyB, difference, p }) => [
              ...[{ text: a }, { text: b }, { count: onlyA }, { count: onlyB }],
              percent(difference),
              { text: p === null ? 'no run to compare' : p < 0.001 ? '< 0.001' : p.toFixed(3) },
            ]),
          }}
        />
      )}
    </>
  );
}

export function AccuracyPage(props: Props): ReactNode {
  const { project, basis, available, methods } = props;
  if (!methods.length) {
    return (
      <EmptyState
        title="Nothing has been diagnosed yet"
        description="Once methods have diagnosed runs that people have labelled, they are compared here."
        actions={<ButtonLink href={projectHref(project, 'diagnoses')}>Go to Diagnoses</ButtonLink>}
      />
    );
  }
  const offersDerived = basis === 'final' && available.derived > 0;
  return (
    <>
      {(offersDerived || basis === 'derived') && (
        <LinkTabs
          label="Scored against"
          look="pills"
          tabs={(['final', 'derived'] as const).map((each) => ({
            name: `${BASES[each]} (${formatCount(available[each])})`,
            href: hrefOf(project, each),
            current: each === basis,
          }))}
        />
      )}
      <Coverage {...props} />
      {available[basis] ? (
        <Tables {...props} />
      ) : (
        <EmptyState
          title="No labelled run to score against"
          description={
            offersDerived
              ? `People checked ${plural(available.derived, 'run')} for errors without giving a verdict. The first wrong step can stand in for the decisive one.`
              : 'Label some diagnosed runs without a model’s help, as “Check a sample” under Insights has you do. Each final label then counts here. A data set’s findings can stand in, once you have chosen to see those runs’ labels.'
          }
          actions={
            offersDerived && (
              <ButtonLink variant="primary" href={hrefOf(project, 'derived')}>
                Score against the derived step
              </ButtonLink>
            )
          }
        />
      )}
    </>
  );
}
