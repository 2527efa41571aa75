'use client';

import type { ReactNode } from 'react';
import { Card } from '@/components/ui/page';
import { Table, Td } from '@/components/ui/table';
import type { ReportTable } from '@/lib/core/evaluation/tables';
import { latexFile, undefinedReasons } from '@/lib/core/evaluation/tables/print';
import { formatCount } from '@/lib/core/format';
import { DownloadButton } from './download';
import { FigureDetail, FigureValue, QuietLink } from './figure';
import { tableCsv, type Cell, type TableData } from '@/lib/core/table-data';

/** A number that comes as text, such as a p value, has its `exact` value beside it. */
const isNumeric = (cell: object): boolean => !('text' in cell) || 'exact' in cell;

interface CellProps {
  cell: Cell;
  inline: boolean;
  /** A figure with no value is a dash, whose reason is given once under the table. */
  dashes?: boolean;
}

function DataCell({ cell, inline, dashes }: CellProps): ReactNode {
  if ('count' in cell) {
    return (
      <Td numeric>
        <QuietLink href={cell.count ? cell.href : undefined}>{formatCount(cell.count)}</QuietLink>
      </Td>
    );
  }
  if ('text' in cell) {
    if (isNumeric(cell)) return <Td numeric>{cell.text}</Td>;
    return (
      <Td className="relative min-w-28 wrap-anywhere [&_a]:after:absolute [&_a]:after:inset-0">
        <QuietLink href={cell.href}>{cell.text}</QuietLink>
        {cell.note && <span className="line-clamp-1 max-w-xl text-xs text-muted">{cell.note}</span>}
      </Td>
    );
  }
  const value = (
    <span className="font-medium">
      {dashes && cell.statistic.value === null ? '-' : <FigureValue {...cell} />}
    </span>
  );
  const detail = <FigureDetail {...cell} />;
  return inline ? (
    <>
      <Td numeric>{value}</Td>
      <Td className="text-xs text-muted tabular-nums">{detail}</Td>
    </>
  ) : (
    <Td numeric className="align-top">
      {value}
      <span className="block text-xs text-muted">{detail}</span>
    </Td>
  );
}

/** A table with one statistic gives its interval a column. With several, each goes under its value. */
export function DataTable({
  label,
  table,
  dashes,
}: {
  label: string;
  table: TableData;
  dashes?: boolean;
}): ReactNode {
  const first = table.rows[0] ?? [];
  const inline = first.findIndex((cell) => 'statistic' in cell) === table.columns.length - 1;
  const columns = table.columns.map((children, at) => ({
    children,
    numeric: isNumeric(first[at] ?? {}),
  }));
  return (
    <Table label={label} columns={inline ? [...columns, '95% interval'] : columns}>
      {table.rows.map((row, at) => (
        <tr key={at}>
          {row.map((cell, column) => (
            <DataCell key={column} cell={cell} inline={inline} dashes={dashes} />
          ))}
        </tr>
      ))}
    </Table>
  );
}

export interface TableCardProps {
  title: string;
  description?: ReactNode;
  table: TableData;
  /** The table as a paper would print it, which adds a download and a footnote. */
  latex?: ReportTable;
}

export function TableCard({ title, description, table, latex }: TableCardProps): ReactNode {
  return (
    <Card
      flush
      title={title}
      description={description}
      actions={
        <>
          <DownloadButton title={title} format="csv" content={() => tableCsv(table)} />
          {latex && (
            <DownloadButton title={title} format="tex" content={() => latexFile([latex])} />
          )}
        </>
      }
    >
      <DataTable label={title} table={table} dashes={Boolean(latex)} />
      {latex &&
        undefinedReasons(latex.rows).map((note) => (
          <p key={note} className="border-t px-4 py-2 text-xs text-muted">
            {note}
          </p>
        ))}
    </Card>
  );
}
