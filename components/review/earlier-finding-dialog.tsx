import type { ReactNode } from 'react';
import type { Finding } from '@/lib/core/labels/finding';
import { Button } from '../ui/button';
import { Dialog, DialogActions } from '../ui/dialog';

export function EarlierFindingDialog({
  finding,
  marked,
  onKeep,
  onMove,
  onClose,
}: {
  finding: Finding;
  marked: number | undefined;
  onKeep: () => void;
  onMove: () => void;
  onClose: () => void;
}): ReactNode {
  return (
    <Dialog
      title={`Is step ${finding.step} the earliest?`}
      description={`You noted an error at step ${finding.step} that the run did not recover from. Had that step been different, would the run most plausibly have succeeded?`}
      onClose={onClose}
    >
      {finding.description && <p className="border-l-2 pl-3">{finding.description}</p>}
      <DialogActions>
        <Button onClick={onMove}>Mark step {finding.step} instead</Button>
        <Button
          variant="primary"
          autoFocus
          onClick={onKeep}
          // The key that opened this dialog may still be down.
          onKeyDown={(event) => event.repeat && event.preventDefault()}
        >
          Submit step {marked}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
