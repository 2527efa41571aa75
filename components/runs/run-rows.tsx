import { EyeOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from '@/components/ui/button';
import { useExploratory } from '@/components/ui/exploratory';
import { projectHref } from '@/components/ui/links';
import { Badge, type Tone } from '@/components/ui/status';
import { numeric, Table, Td } from '@/components/ui/table';
import type { TableRow } from '@/lib/core/api/run-table';
import { formatCount } from '@/lib/core/format';
import { describeVerdict } from '@/lib/core/labels/names';
import { tableValueName, valueName } from '@/lib/core/run-table/fields';
import { Tick, type Selection } from './selection';
import { TagLink } from './tags';

const TONES: Partial<Record<TableRow['state' | 'outcome'], Tone>> = {
  open: 'accent',
  disputed: 'warn',
  agreed: 'ok',
  single: 'ok',
  ruled: 'mark',
};
const COLUMNS = [
  'Run',
  'Benchmark',
  'Model',
  'Outcome',
  numeric('Steps'),
  'State',
  'Final label',
  'Batch',
];
const PURPOSE_NAMES = { control: 'Control', training: 'Training', check: 'Hidden check' };

function Stacked({ top, under }: { top: string | null; under: string | null }): ReactNode {
  return (
    <div className="max-w-40">
      <p className="truncate" title={top ?? undefined}>
        {top}
      </p>
      <p className="truncate text-xs text-muted" title={under ?? undefined}>
        {under}
      </p>
    </div>
  );
}

function RunCell({ project, row }: { project: string; row: TableRow }): ReactNode {
  const { hit } = row;
  return (
    <Td className="w-full max-w-0">
      <Link
        className="group block"
        href={projectHref(project, `runs/${row.id}`, { step: hit?.step ?? undefined })}
      >
        <p className="truncate font-medium text-accent group-hover:underline">{row.runName}</p>
        <p className="truncate text-xs text-muted">{row.task}</p>
      </Link>
      {row.tags.length > 0 && (
        <div className="mt-1 flex flex-wrap gap-1">
          {row.tags.map((tag) => (
            <Badge key={tag} tone="accent">
              <TagLink project={project} tag={tag} />
            </Badge>
          ))}
        </div>
      )}
      {hit && (
        <p className="mt-0.5 truncate font-mono text-xs text-muted">
          <span className="mr-2 font-sans font-medium text-ink">
            {hit.step ? `Step ${hit.step}` : 'Task'}
          </span>
          {hit.before}
          <mark className="rounded-sm bg-warn-soft font-semibold text-warn">{hit.match}</mark>
          {hit.after}
        </p>
      )}
    </Td>
  );
}

function StateCell({ row }: { row: TableRow }): ReactNode {
  const { state, purpose, reviewsIn, reviewsWanted } = row;
  const exploratory = useExploratory();
  return (
    <Td>
      <div className="flex items-center gap-1.5 whitespace-nowrap">
        <Badge tone={TONES[state]}>
          {state === 'hidden' && <EyeOff />}
          {tableValueName('state', state, exploratory)}
        </Badge>
        {state === 'open' && (
          <span className="text-xs text-muted tabular-nums">
            {reviewsIn} of {reviewsWanted}
          </span>
        )}
        {purpose && purpose !== 'corpus' && <Badge>{PURPOSE_NAMES[purpose]}</Badge>}
      </div>
    </Td>
  );
}

interface RunRowsProps {
  project: string;
  rows: TableRow[];
  selection: Selection;
}

export function RunRows({ project, rows, selection }: RunRowsProps): ReactNode {
  return (
    <Table label="Runs" columns={[{ children: <Tick selection={selection} /> }, ...COLUMNS]}>
      {rows.map((row) => (
        <tr key={row.id} className="hover:bg-canvas has-checked:bg-accent-soft">
          <Td>
            <Tick selection={selection} row={row} />
          </Td>
          <RunCell project={project} row={row} />
          <Td>
            <Stacked top={row.benchmark} under={row.taskCategory} />
          </Td>
          <Td>
            <Stacked top={row.model} under={null} />
          </Td>
          <Td className={row.outcome === 'succeeded' ? 'text-ok' : 'text-muted'}>
            {valueName('outcome', row.outcome)}
          </Td>
          <Td numeric>{formatCount(row.stepCount)}</Td>
          <StateCell row={row} />
          <Td>
            <Stacked
              top={
                row.finalVerdict &&
                describeVerdict({ verdict: row.finalVerdict, steps: row.finalSteps ?? [] })
              }
              under={row.className}
            />
          </Td>
          <Td>
            <Stacked top={row.batch} under={null} />
          </Td>
        </tr>
      ))}
    </Table>
  );
}
