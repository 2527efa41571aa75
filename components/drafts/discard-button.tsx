import { useState, type ReactNode } from 'react';
import { sameData } from '@/lib/core/json';
import { Button } from '../ui/button';
import { Dialog, DialogActions } from '../ui/dialog';
import type { DraftEditor } from './project-draft';

/** Puts a draft back as it started, after asking. */
export function DiscardButton<T>({
  draft,
  start,
  sync,
}: Pick<DraftEditor<T>, 'draft' | 'start' | 'sync'>): ReactNode {
  const [asking, setAsking] = useState(false);
  if (sameData(draft, start)) return null;
  const close = (): void => setAsking(false);
  const discard = (): void => {
    sync.form.write(start);
    close();
  };
  return (
    <>
      <Button onClick={() => setAsking(true)}>Discard draft</Button>
      {asking && (
        <Dialog
          title="Discard your draft?"
          description="Your changes are deleted, and the editor shows the version that is in force."
          onClose={close}
        >
          <DialogActions>
            <Button onClick={close}>Keep it</Button>
            <Button variant="danger" onClick={discard}>
              Discard
            </Button>
          </DialogActions>
        </Dialog>
      )}
    </>
  );
}
