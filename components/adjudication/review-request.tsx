'use client';

import { useState, type ReactNode } from 'react';
import type { RunLabels } from '@/lib/core/api/labels';
import { plural } from '@/lib/core/format';
import { apiWithTimeout } from '../api/client';
import { useAction } from '../api/use-action';
import { Button } from '../ui/button';
import { ConfirmButton, Dialog, DialogActions } from '../ui/dialog';
import { Field, Form, Textarea } from '../ui/form';
import { Notice } from '../ui/status';

type Target = { project: string; run: string };

/** Asks for one more review of a dispute, and then says what became of the request. */
export function ReviewRequestDialog({
  target,
  onNext,
  onClose,
}: {
  target: Target;
  onNext(): void;
  onClose(): void;
}): ReactNode {
  const action = useAction({ refresh: false });
  const [annotators, setAnnotators] = useState<number>();
  const ask = async (note: string): Promise<void> => {
    const route = 'POST /projects/{project}/runs/{run}/extra-review';
    setAnnotators((await apiWithTimeout(route, { ...target, note })).annotators);
  };
  const moveOn = (): void => {
    onClose();
    onNext();
  };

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
    <Dialog
      title="Ask for another review"
      description="One more annotator reviews the run blind, before their other work. They are not told that it is disputed."
      onClose={onClose}
    >
      <Form onFields={(field) => action.run(() => ask(field('note')))}>
        <Field
          label="Note for whoever rules (optional)"
          hint="The new reviewer is not shown it, since it could steer their answer."
        >
          <Textarea name="note" maxLength={2000} />
        </Field>
        <Notice tone="danger">{action.error}</Notice>
        <DialogActions>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" disabled={action.busy}>
            Ask
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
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
