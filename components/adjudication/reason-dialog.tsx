import type { ReactNode } from 'react';
import { ActionDialog } from '@/components/api/actions';
import { Field, Textarea } from '@/components/ui/form';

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

interface ReasonDialogProps {
  purpose: keyof typeof PURPOSES;
  initial?: string | null;
  onGiven(text: string): Promise<unknown>;
  onClose(): void;
}

/** Asks for the sentence that an exclusion or a precedent needs. */
export function ReasonDialog({ purpose, initial, onGiven, onClose }: ReasonDialogProps): ReactNode {
  const { title, description, label, verb } = PURPOSES[purpose];

  return (
    <ActionDialog
      title={title}
      description={description}
      onClose={onClose}
      verb={verb}
      refresh={false}
      run={(field) => onGiven(field('text')).then(onClose)}
    >
      <Field label={label}>
        <Textarea name="text" required defaultValue={initial ?? undefined} />
      </Field>
    </ActionDialog>
  );
}
