'use client';

import { useState, type ReactNode } from 'react';
import { ActionDialog } from '@/components/api/actions';
import { apiWithTimeout } from '@/components/api/client';
import { useAction } from '@/components/api/use-action';
import { Button } from '@/components/ui/button';
import { ConfirmButton, Dialog, DialogActions } from '@/components/ui/dialog';
import { Field, Textarea } from '@/components/ui/form';
import { Notice } from '@/components/ui/status';
import type { RunLabels } from '@/lib/core/api/labels';
import { NOBODY_BLIND } from '@/lib/core/api/rulings';
import { plural } from '@/lib/core/format';

type Target = { project: string; run: string };

/** Asks for one more review of a dispute, and then says what became of the request. */
export function ReviewRequestDialog({
  target,
  blindAnnotators,
  onNext,
  onClose,
}: {
  target: Target;
  /** How many annotators could review the run when it was opened. */
  blindAnnotators: number;
  onNext(): void;
  onClose(): void;
}): ReactNode {
  const [annotators, setAnnotators] = useState<number>();
  const ask = async (note: string): Promise<void> => {
    const route = 'POST /projects/{project}/runs/{run}/extra-review';
    setAnnotators((await apiWithTimeout(route, { ...target, note })).annotators);
  };
  const moveOn = (): void => {
    onClose();
    onNext();
  };

  if (blindAnnotators === 0) {
    return (
      <Dialog title="Nobody can give another review" description={NOBODY_BLIND} onClose={onClose}>
        <DialogActions>
          <Button variant="primary" onClick={onClose}>
            Back to the ruling
          </Button>
        </DialogActions>
      </Dialog>
    );
  }
  if (annotators !== undefined) {
    return (
      <Dialog
        key="asked"
        title="Another review is asked for"
        description={`The run is at the front of the review queue, and ${plural(annotators, 'annotator')} can take it. It returns to you with that review, and your draft is kept. You can withdraw the request in the list of disputes.`}
        onClose={moveOn}
      >
        <DialogActions>
          <Button variant="primary" onClick={moveOn}>
            Next dispute
          </Button>
        </DialogActions>
      </Dialog>
    );
  }
  return (
    <ActionDialog
      title="Ask for another review"
      description="One more annotator reviews the run blind, before their other work. They are not told that it is disputed."
      onClose={onClose}
      verb="Ask"
      refresh={false}
      run={(field) => ask(field('note'))}
    >
      <Field
        label="Note for whoever rules (optional)"
        hint="The new reviewer is not shown it, since it could steer their answer."
      >
        <Textarea name="note" maxLength={2000} />
      </Field>
    </ActionDialog>
  );
}

/** Tells whoever reads a dispute that another review was asked for, and why. */
export function ReviewRequestNotice({ labels }: { labels: RunLabels }): ReactNode {
  if (!labels.reviewRequest) return null;
  const { waiting, note } = labels.reviewRequest;
  return (
    <Notice tone="accent">
      {waiting ? 'Waiting for another review.' : 'The review that was asked for is in.'}
      {note && ` Note: ${note}`}
    </Notice>
  );
}

export function CancelReviewRequest({ target }: { target: Target }): ReactNode {
  const action = useAction();
  const cancel = (): Promise<unknown> =>
    apiWithTimeout('DELETE /projects/{project}/runs/{run}/extra-review', target);
  return (
    <>
      <ConfirmButton
        size="sm"
        disabled={action.busy}
        question="Stop waiting for another review?"
        consequence="The run leaves the review queue and is ready for a ruling. An annotator who has started it can still submit."
        onConfirm={() => action.run(cancel)}
      >
        Withdraw request
      </ConfirmButton>
      <Notice tone="danger">{action.error}</Notice>
    </>
  );
}
