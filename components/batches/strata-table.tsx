import type { ReactNode } from 'react';
import type { Recipe } from '@/lib/core/api/batches';
import { stratumName } from '@/lib/core/batches/describe-recipe';
import { formatCount } from '@/lib/core/format';
import { Table, Td, Th } from '../ui/table';

export function StrataTable({ recipe }: { recipe: Recipe }): ReactNode {
  if (recipe.strata.length === 0) return null;
  return (
    <div className="max-h-64 overflow-y-auto rounded-md border bg-surface">
      <Table label="Strata">
        <thead>
          <tr>
            <Th>Stratum</Th>
            <Th numeric>Runs</Th>
            <Th numeric>Drawn</Th>
          </tr>
        </thead>
        <tbody>
          {recipe.strata.map(({ values, population, drawn }) => (
            <tr key={JSON.stringify(values)}>
              <Td className="wrap-anywhere">{stratumName(recipe.stratifyBy, values)}</Td>
              <Td numeric>{formatCount(population)}</Td>
              <Td numeric>{formatCount(drawn)}</Td>
            </tr>
          ))}
        </tbody>
      </Table>
    </div>
  );
}
