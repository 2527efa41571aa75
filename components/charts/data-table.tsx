'use client';

import type { ReactNode } from 'react';
import { formatCount } from '@/lib/core/format';
import { Card } from '../ui/page';
import { Table, Td, Th } from '../ui/table';
import { DownloadButton } from './download';
import { FigureDetail, FigureValue, QuietLink } from './figure';
import { tableCsv, type Cell, type TableData } from './table-data';

function DataCell({ cell, inline }: { cell: Cell; inline: boolean }): ReactNode {
  if ('count' in cell) {
    return (
      <Td numeric>
        <QuietLink href={cell.count ? cell.href : undefined}>{formatCount(cell.count)}</QuietLink>
      </Td>
    );
  }
  if ('text' in cell) {
    return (
      <Td className="relative min-w-28 wrap-anywhere [&_a]:after:absolute [&_a]:after:inset-0">
        <QuietLink href={cell.href}>{cell.text}</QuietLink>
        {cell.note && <span className="line-clamp-1 max-w-xl text-xs text-muted">{cell.note}</span>}
      </Td>
    );
  }
  const value = (
    <span className="font-medium">
      <FigureValue {...cell} />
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

/** A lone statistic has its interval in a column of its own; several have theirs beneath. */
export function DataTable({ label, table }: { label: string; table: TableData }): ReactNode {
  const first = table.rows[0] ?? [];
  const inline = first.findIndex((cell) => 'statistic' in cell) === table.columns.length - 1;
  return (
    <Table label={label}>
      <thead>
        <tr>
          {table.columns.map((name, at) => (
            <Th key={at} numeric={!('text' in (first[at] ?? {}))}>
              {name}
            </Th>
          ))}
          {inline && <Th>95% interval</Th>}
        </tr>
      </thead>
      <tbody>
        {table.rows.map((row, at) => (
          <tr key={at}>
            {row.map((cell, column) => (
              <DataCell key={column} cell={cell} inline={inline} />
            ))}
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

export interface TableCardProps {
  title: string;
  description?: ReactNode;
  table: TableData;
}

export function TableCard({ title, description, table }: TableCardProps): ReactNode {
  return (
    <Card
      flush
      title={title}
      description={description}
      actions={<DownloadButton title={title} format="csv" content={() => tableCsv(table)} />}
    >
      <DataTable label={title} table={table} />
    </Card>
  );
}
