'use client';

import { useState, type ReactNode } from 'react';
import type { ImportView, UndoPlan } from '@/lib/core/api/imports';
import { undoLines } from '@/lib/core/imports/describe-undo';
import { api } from '../api/client';
import { useAction } from '../api/use-action';
import { Button } from '../ui/button';
import { Dialog, DialogActions } from '../ui/dialog';
import { Notice } from '../ui/status';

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

/** A button that shows what undoing the import would do, and then does it. */
export function UndoImport({ project, view }: { project: string; view: ImportView }): ReactNode {
  const on = { project, import: view.id };
  const [isOpen, setOpen] = useState(false);
  const [plan, setPlan] = useState<UndoPlan>();
  const loading = useAction({ refresh: false });
  const undoing = useAction();
  const lines = plan && undoLines(plan);

  async function open(): Promise<void> {
    setPlan(undefined);
    setOpen(true);
    setPlan(await api('GET /projects/{project}/imports/{import}/undo', on));
  }
  async function undo(): Promise<void> {
    await api('POST /projects/{project}/imports/{import}/undo', on);
    setOpen(false);
  }
  return (
    <>
      <Button onClick={() => loading.run(open)}>
        {view.undoneAt ? 'See what is left' : 'Undo import'}
      </Button>
      {isOpen && (
        <Dialog
          title="Undo this import?"
          description="It is recorded in the audit log. You can import the files again afterwards."
          onClose={() => setOpen(false)}
        >
          {loading.busy && <p className="text-muted">Working out what would go…</p>}
          {lines && (
            <Lines title="What goes" lines={lines.goes.length ? lines.goes : ['Nothing']} />
          )}
          {lines && <Lines title="What stays" lines={lines.stays} />}
          <Notice tone="danger">{loading.error ?? undoing.error}</Notice>
          <DialogActions>
            <Button onClick={() => setOpen(false)}>Cancel</Button>
            <Button
              variant="danger"
              disabled={!lines?.goes.length || undoing.busy}
              onClick={() => undoing.run(undo)}
            >
              Undo import
            </Button>
          </DialogActions>
        </Dialog>
      )}
    </>
  );
}
