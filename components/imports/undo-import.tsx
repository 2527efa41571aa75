'use client';

import type { ReactNode } from 'react';
import { ActionDialog } from '@/components/api/actions';
import { api } from '@/components/api/client';
import { useApi } from '@/components/api/use-api';
import { DialogButton } from '@/components/ui/dialog';
import type { ImportView } from '@/lib/core/api/imports';
import { undoLines } from '@/lib/core/imports/describe-undo';

function Lines({ title, lines }: { title: string; lines: string[] }): ReactNode {
  return (
    <section aria-label={title}>
      <h3 className="font-semibold">{title}</h3>
      <ul className="mt-1 list-disc space-y-1 pl-5 wrap-anywhere">
        {lines.map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
    </section>
  );
}

function UndoDialog({ project, id }: { project: string; id: string }): ReactNode {
  const on = { project, import: id };
  const { data: plan, error } = useApi('GET /projects/{project}/imports/{import}/undo', on);
  const lines = plan && undoLines(plan);
  return (
    <ActionDialog
      title="Undo this import?"
      description="It is recorded in the audit log. You can import the files again afterwards."
      verb="Undo import"
      danger
      disabled={!lines?.goes.length}
      error={error}
      run={(_, close) => api('POST /projects/{project}/imports/{import}/undo', on).then(close)}
    >
      {!plan && !error && <p className="text-muted">Working out what would go…</p>}
      {lines && <Lines title="What goes" lines={lines.goes.length ? lines.goes : ['Nothing']} />}
      {lines && <Lines title="What stays" lines={lines.stays} />}
    </ActionDialog>
  );
}

/** A button that shows what undoing the import would do, and then does it. */
export function UndoImport({ project, view }: { project: string; view: ImportView }): ReactNode {
  return (
    <DialogButton dialog={<UndoDialog project={project} id={view.id} />}>
      {view.undoneAt ? 'See what is left' : 'Undo import'}
    </DialogButton>
  );
}
