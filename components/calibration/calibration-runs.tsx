import Link from 'next/link';
import type { ReactNode } from 'react';
import type { CalibrationRuns } from '@/lib/core/api/calibration';
import { describeVerdict } from '@/lib/core/labels/names';
import { SelectingHead, Tick, type Selection } from '../run-table/selection';
import { Table, Td, Th } from '../ui/table';
import { scoreText } from './results';

export function CalibrationRunRows({
  project,
  rows,
  selection,
}: {
  project: string;
  rows: CalibrationRuns['items'];
  selection: Selection;
}): ReactNode {
  return (
    <Table label="Runs">
      <SelectingHead selection={selection}>
        <Th>Trusted label</Th>
        <Th numeric>Matched</Th>
      </SelectingHead>
      <tbody className="whitespace-nowrap">
        {rows.map((row) => (
          <tr key={row.id} className="has-checked:bg-accent-soft">
            <Td>
              <Tick selection={selection} row={row} />
            </Td>
            <Td className="w-full max-w-0 *:block *:truncate">
              <Link prefetch={false} className="link" href={`/p/${project}/runs/${row.id}`}>
                {row.sourceId}
              </Link>
              <span className="text-xs text-muted">{row.task}</span>
            </Td>
            <Td className="*:block *:max-w-56 *:truncate">
              <span>{row.trusted && describeVerdict(row.trusted)}</span>
              <span className="text-xs text-muted">{row.from}</span>
            </Td>
            <Td numeric>{row.trusted && scoreText(row)}</Td>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}
