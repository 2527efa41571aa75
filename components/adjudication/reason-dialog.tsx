import type { ReactNode } from 'react';
import { useAction } from '../api/use-action';
import { Button } from '../ui/button';
import { Dialog, DialogActions } from '../ui/dialog';
import { Field, Form, Textarea } from '../ui/form';
import { Notice } from '../ui/status';

const PURPOSES = {
  exclude: {
    title: 'Exclude this run',
    description:
      'It leaves the queues and releases. Its reviews are kept, and it can be brought back.',
    label: 'Reason',
    verb: 'Exclude',
  },
  pin: {
    title: 'Pin as a precedent',
    description:
      'Every member will see this ruling in the guideline, and the run is never assigned again.',
    label: 'What it shows',
    verb: 'Pin',
  },
};

/** Asks for the sentence that an exclusion or a precedent needs. */
export function ReasonDialog({
  purpose,
  initial,
  onGiven,
  onClose,
}: {
  purpose: keyof typeof PURPOSES;
  initial?: string | null;
  onGiven(text: string): Promise<unknown>;
  onClose(): void;
}): ReactNode {
  const { title, description, label, verb } = PURPOSES[purpose];
  const action = useAction({ refresh: false });
  return (
    <Dialog title={title} description={description} onClose={onClose}>
      <Form onFields={(field) => action.run(() => onGiven(field('text')).then(onClose))}>
        <Field label={label}>
          <Textarea name="text" required defaultValue={initial ?? undefined} />
        </Field>
        <Notice tone="danger">{action.error}</Notice>
        <DialogActions>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" disabled={action.busy}>
            {verb}
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}
