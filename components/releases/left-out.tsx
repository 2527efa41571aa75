import type { ReactNode } from 'react';
import { leftOutRows, type LeftOut } from '@/lib/core/release/left-out';
import { Counts } from './counts';

export function LeftOutCounts({ leftOut }: { leftOut: LeftOut }): ReactNode {
  const rows = leftOutRows(leftOut);
  if (rows.length === 0) return <p className="text-muted">No runs.</p>;
  return <Counts rows={rows.map(({ reason, runs }) => [reason, runs])} />;
}
