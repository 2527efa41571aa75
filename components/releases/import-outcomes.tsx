'use client';

import { useState, type ReactNode } from 'react';
import { api, fileText } from '@/components/api/client';
import { useAction } from '@/components/api/use-action';
import { Notice } from '@/components/ui/status';
import type { OutputOf } from '@/lib/core/api/routes';
import { plural } from '@/lib/core/format';

type Report = OutputOf<'POST /projects/{project}/replays/outcomes'>;

export function ImportOutcomes({ project }: { project: string }): ReactNode {
  const action = useAction();
  const [report, setReport] = useState<Report>();
  async function send(file: File): Promise<void> {
    setReport(undefined);
    const text = await fileText(file);
    setReport(await api('POST /projects/{project}/replays/outcomes', { project, text }));
  }
  return (
    <div className="flex flex-col gap-3">
      <input
        type="file"
        aria-label="File of outcomes"
        className="text-muted file:mr-3 file:h-8 file:rounded-md file:border file:border-line-strong file:bg-surface file:px-3 file:font-medium file:text-ink"
        onChange={async ({ target }) => {
          const file = target.files?.[0];
          if (file) await action.run(() => send(file));
          target.value = '';
        }}
      />
      <Notice tone="danger">{action.error}</Notice>
      {report && (
        <Notice tone={report.rejected.length ? 'warn' : 'ok'}>
          {plural(report.added, 'rerun')} added, {report.duplicates} already recorded,{' '}
          {report.rejected.length} rejected.
          {report.errors > 0 &&
            ` Left out: ${plural(report.errors, 'row')} with an error, such as a time-out, in place of an outcome.`}
          {report.duplicates > 0 &&
            ' If these are new reruns, give them their own "attempt" or "round".'}
          {report.added > 0 &&
            report.rejected.length > 0 &&
            ' Send only the corrected rows again: without "attempt", every row of a changed file counts as a new rerun.'}
          {report.rejected.length > 0 && (
            <ul
              aria-label="Rejected rows"
              tabIndex={0}
              className="mt-1 max-h-48 overflow-y-auto wrap-anywhere"
            >
              {report.rejected.map(({ place, message }) => (
                <li key={place}>
                  {place}: {message}
                </li>
              ))}
            </ul>
          )}
        </Notice>
      )}
    </div>
  );
}
