import type { ReactNode } from 'react';
import { TableCard } from '@/components/charts/data-table';
import { repairTables, type RepairFigures } from '@/lib/core/replay/repair';

export function Repairs({ repair }: { repair: RepairFigures }): ReactNode {
  if (repair.runs === 0) return null;
  return (
    <>
      {repairTables(repair)
        .filter(({ rows }) => rows.length > 0)
        .map(({ id, title, description, columns, rows }) => (
          <TableCard key={id} title={title} description={description} table={{ columns, rows }} />
        ))}
      <p className="max-w-3xl text-xs text-muted">
        A method counts as abstaining on a run for which it has no recorded rerun, so replay every
        method on the same runs. Excluded runs, and those whose labels you cannot see, are left out.
      </p>
    </>
  );
}
