import type { ReactNode } from 'react';
import { TableCard } from '@/components/charts/data-table';
import { projectHref } from '@/components/ui/links';
import type { OutputOf } from '@/lib/core/api/routes';
import { SKIP_REASON_NAMES } from '@/lib/core/protocol/skip-reasons';

export type Skips = OutputOf<'GET /projects/{project}/skips'>;

const HIDDEN_NOTE = 'Hidden until the run closes, or you open its labels';

export function SkipsTable({ project, skips }: { project: string; skips: Skips }): ReactNode {
  const { items, nextCursor, hiddenRuns } = skips;
  if (items.length === 0) return null;
  const sentences = [
    'Skips for which an annotator gave a reason.',
    nextCursor && `These are the ${items.length} most recently assigned; the API lists the rest.`,
    hiddenRuns > 0 && 'Runs that you are blind to are left out.',
  ];
  return (
    <TableCard
      title="Why runs were skipped"
      description={sentences.filter(Boolean).join(' ')}
      table={{
        columns: ['Run', 'Reason', 'Note'],
        rows: items.map(({ run, runName, reason, note, noteHidden }) => [
          { text: runName, href: projectHref(project, `runs/${run}`) },
          { text: SKIP_REASON_NAMES[reason] },
          noteHidden ? { text: '', note: HIDDEN_NOTE } : { text: note ?? '' },
        ]),
      }}
    />
  );
}
