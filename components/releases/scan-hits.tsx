import type { ReactNode } from 'react';
import { Checkbox } from '@/components/ui/form';
import { Table, Td } from '@/components/ui/table';
import { formatCount, plural } from '@/lib/core/format';
import {
  isRedacted,
  SCAN_KINDS,
  type Redaction,
  type ScanHit,
  type ScanKind,
  type ScanReport,
} from '@/lib/core/release/scan';
import { RunLink } from './run-link';

export interface RedactionProps {
  project: string;
  redaction: Redaction;
  onChange(redaction: Redaction): void;
}

const COLUMNS = [
  { children: 'Value', className: 'w-2/5' },
  { children: 'Times', numeric: true, className: 'w-16' },
  { children: 'Runs', numeric: true, className: 'w-16' },
  'First found in',
];
const FIELDS = { run: 'task or metadata', label: 'a label' };

function Place({
  project,
  place,
}: {
  project: string;
  place: ScanHit['places'][number];
}): ReactNode {
  const { run, sourceId, runName = sourceId, field, step } = place;
  if (field === 'project') return 'Guideline or datasheet';
  return (
    <RunLink project={project} run={run} step={step}>
      Run {runName}, {field === 'step' ? `step ${step}` : FIELDS[field]}
    </RunLink>
  );
}

/** The values of one kind that the scan found, each with a box to redact it. */
export function ScanHits({
  project,
  redaction,
  onChange,
  kind,
  report,
}: RedactionProps & { kind: ScanKind; report: ScanReport }): ReactNode {
  const hits = report.hits.filter((hit) => hit.kind === kind);
  const total = report.totals[kind] ?? 0;
  if (total === 0) return null;
  const title = plural(total, ...SCAN_KINDS[kind]);
  const whole = redaction.kinds.includes(kind);
  const allMasked = hits.every((hit) => hit.masked);

  const without = (ids: string[]): Redaction => ({
    ...redaction,
    hits: redaction.hits.filter((id) => !ids.includes(id)),
    keep: redaction.keep.filter((id) => !ids.includes(id)),
  });
  function setAll(redact: boolean): void {
    const others = redaction.kinds.filter((each) => each !== kind);
    onChange({ ...without(hits.map(({ id }) => id)), kinds: redact ? [...others, kind] : others });
  }
  function setOne(id: string, redact: boolean): void {
    const next = without([id]);
    if (redact !== whole) (redact ? next.hits : next.keep).push(id);
    onChange(next);
  }

  return (
    <div className="overflow-hidden rounded-md border">
      <div className="flex justify-between gap-4 bg-sunken px-4 py-2">
        <Checkbox
          label={<span className="font-medium">Redact {title}</span>}
          checked={whole || allMasked}
          disabled={allMasked}
          onChange={(event) => setAll(event.target.checked)}
        />
        {total > hits.length && <p className="text-muted">{hits.length} of them are listed.</p>}
      </div>
      <div className="max-h-64 overflow-y-auto">
        <Table label={title} columns={COLUMNS}>
          {hits.map((hit) => (
            <tr key={hit.id}>
              <Td>
                <Checkbox
                  label={<span className="font-mono text-xs wrap-anywhere">{hit.preview}</span>}
                  checked={hit.masked || isRedacted(hit, redaction)}
                  disabled={hit.masked}
                  onChange={(event) => setOne(hit.id, event.target.checked)}
                />
              </Td>
              <Td numeric>{formatCount(hit.occurrences)}</Td>
              <Td numeric>{formatCount(hit.runs)}</Td>
              <Td>{hit.places[0] && <Place project={project} place={hit.places[0]} />}</Td>
            </tr>
          ))}
        </Table>
      </div>
    </div>
  );
}
