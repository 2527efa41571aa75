import type { ReactNode } from 'react';
import { formatCount } from '@/lib/core/format';
import { leftOutRows, type LeftOut } from '@/lib/core/release/summary';

/** Named counts, one a row. */
export function Counts({ rows }: { rows: [name: string, count: number][] }): ReactNode {
  return (
    <dl className="grid grid-cols-[1fr_auto] gap-x-4 gap-y-1">
      {rows.map(([name, count]) => (
        <div key={name} className="contents">
          <dt className="text-muted">{name}</dt>
          <dd className="text-right font-medium tabular-nums">{formatCount(count)}</dd>
        </div>
      ))}
    </dl>
  );
}

export function LeftOutCounts({ leftOut }: { leftOut: LeftOut }): ReactNode {
  const rows = leftOutRows(leftOut);
  if (rows.length === 0) return <p className="text-muted">No runs.</p>;
  return <Counts rows={rows.map(({ reason, runs }) => [reason, runs])} />;
}
