import type { ReactNode } from 'react';
import { ChartCard } from '@/components/charts/chart-card';
import type { ChartSpec } from '@/components/charts/chart-spec';
import { TableCard } from '@/components/charts/data-table';
import { LinkTabs, projectHref } from '@/components/ui/links';
import { Notice } from '@/components/ui/status';
import type { BreakdownRow } from '@/lib/core/agreement/breakdown';
import {
  DIMENSION_NAMES,
  dimensionName,
  dimensionSchema,
  type Dimension,
} from '@/lib/core/agreement/dimensions';
import { explainNoValues, NO_VALUE } from '@/lib/core/agreement/field-groups';
import type { Selection } from '@/lib/core/agreement/selection';
import { BREAKDOWN_COLUMNS, breakdownTable } from '@/lib/core/agreement/tables';
import type { Scope } from '@/lib/core/api/agreement';
import { formatStatistic } from '@/lib/core/stats/statistic';
import { FieldPicker } from './field-picker';
import { pairsHrefFor } from './pair-list';

const NOTES: Partial<Record<Dimension, string>> = {
  class: 'A pair counts under each class that either reviewer named, so the rows overlap.',
  field: 'A run with a list of values counts under each.',
  day: 'By the day, in UTC, of the later review. Imported labels have no date.',
  week: 'By the week of the later review. Weeks start on Monday, in UTC. Imported labels have no date.',
};

/** With more rows than this, a plot is no easier to read than the table. */
const MOST_PLOTTED = 30;

/** The built-in fields that have no tab of their own. */
const OTHER_FIELDS = ['taskCategory', 'agent', 'tag'];

interface BreakdownProps {
  project: string;
  scope: Scope;
  by: Dimension;
  field?: string;
  /** The project's metadata keys. */
  keys: string[];
  rows: BreakdownRow[];
}

export function Breakdown({ project, scope, by, field, keys, rows }: BreakdownProps): ReactNode {
  const pairsHref = (row: BreakdownRow, selection: Partial<Selection>) =>
    pairsHrefFor(project, scope)({ by, field, group: row.key, ...selection });
  const overTime = by === 'day' || by === 'week';
  const points = rows
    .filter(({ key }) => !overTime || key !== NO_VALUE)
    .map((row) => ({
      name: row.name,
      figure: row.exact,
      title: `${row.name}: ${formatStatistic(row.exact, 'percent')}`,
      href: pairsHref(row, { aspect: 'step' }),
    }));
  const spec: ChartSpec = overTime
    ? {
        kind: 'curve',
        x: by === 'day' ? 'Day (UTC)' : 'Week from Monday (UTC)',
        y: 'Same step',
        data: points.map((point) => ({ ...point, x: point.name, share: point.figure })),
      }
    : { kind: 'intervals', x: 'Same step', percent: true, data: points };
  const heading = dimensionName(by, field);
  const table = breakdownTable(heading, rows, NOTES[by]);
  const behind = [{}, ...BREAKDOWN_COLUMNS.map(({ pairs }) => pairs)];
  const linked = rows.map((row, at) =>
    (table.rows[at] ?? []).map((cell, column) => {
      const selection = behind[column - table.keys];
      return selection ? { ...cell, href: pairsHref(row, selection) } : cell;
    }),
  );
  const hrefOf = (query: { by: Dimension; field?: string }) =>
    projectHref(project, 'agreement/breakdown', { cohort: scope.cohort, ...query });
  const fields = [...new Set([...OTHER_FIELDS, ...keys, ...(field ? [field] : [])])];

  return (
    <>
      <div className="flex flex-wrap items-center gap-3">
        <span className="text-muted">By</span>
        <LinkTabs
          label="Break down by"
          look="pills"
          tabs={dimensionSchema.options
            .filter((option) => option !== 'field' && (scope.named || option !== 'pair'))
            .map((option) => ({
              name: DIMENSION_NAMES[option],
              href: hrefOf({ by: option }),
              current: option === by,
            }))}
        />
        <FieldPicker
          chosen={field}
          fields={fields.map((key) => ({ key, href: hrefOf({ by: 'field', field: key }) }))}
        />
      </div>
      {field && rows.every(({ key }) => key === NO_VALUE) && (
        <Notice>{explainNoValues(field)}</Notice>
      )}
      {points.some(({ figure }) => figure.n > 0) &&
        (spec.kind === 'curve' || rows.length <= MOST_PLOTTED) && (
          <ChartCard
            title={`Same step by ${heading.toLowerCase()}`}
            description="With 95% intervals."
            spec={spec}
          />
        )}
      <TableCard
        title={table.title}
        description={table.description}
        table={{ columns: table.columns, rows: linked }}
        latex={table}
      />
    </>
  );
}
