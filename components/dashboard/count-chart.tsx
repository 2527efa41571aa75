import type { ReactNode } from 'react';
import { formatCount } from '@/lib/core/format';
import { ChartCard } from '../charts/chart-card';

/** Counts as bars or columns. `subject` and `unit` head the two columns of its table. */
export function CountChart({
  kind,
  title,
  description,
  subject,
  unit,
  counts,
}: {
  kind: 'bars' | 'columns';
  title: string;
  description?: string;
  subject: string;
  unit: string;
  counts: { name: string; count: number; href?: string }[];
}): ReactNode {
  if (!counts.some(({ count }) => count > 0)) return null;
  const data = counts.map((row) => ({ ...row, title: `${row.name}: ${formatCount(row.count)}` }));
  return (
    <ChartCard
      title={title}
      description={description}
      spec={kind === 'bars' ? { kind, x: unit, data } : { kind, x: subject, y: unit, data }}
      table={{
        columns: [subject, unit],
        rows: counts.map(({ name, count, href }) => [{ text: name }, { count, href }]),
      }}
    />
  );
}
