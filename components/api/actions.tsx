import { useState, type ComponentProps, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { ConfirmDialog, Dialog, DialogActions, useCloseDialog } from '@/components/ui/dialog';
import { Form, type FormFields } from '@/components/ui/form';
import { Notice } from '@/components/ui/status';
import { isRefusal } from '@/lib/core/errors';
import { useAction } from './use-action';

export interface Unblinder {
  /** Makes the call. If it would show labels to a blind reviewer, asks first. Null if they decline. */
  ask<T>(call: (unblind: boolean) => Promise<T>): Promise<T | null>;
  /** Render this once. */
  dialog: ReactNode;
}

export function useUnblind(verb = 'Open anyway'): Unblinder {
  const [question, setQuestion] = useState<{ text: string; answer(yes: boolean): void }>();

  async function ask<T>(call: (unblind: boolean) => Promise<T>): Promise<T | null> {
    try {
      return await call(false);
    } catch (error) {
      if (!isRefusal(error) || error.code !== 'would_unblind') throw error;
      const yes = await new Promise<boolean>((answer) =>
        setQuestion({ text: error.message, answer }),
      );
      setQuestion(undefined);
      return yes ? call(true) : null;
    }
  }

  const dialog = question && (
    <ConfirmDialog
      title="This ends your blindness"
      description={question.text}
      verb={verb}
      cancel="Stay blind"
      onConfirm={() => question.answer(true)}
      onClose={() => question.answer(false)}
    />
  );
  return { ask, dialog };
}

interface ActionButtonProps extends Omit<ComponentProps<typeof Button>, 'onClick'> {
  /** A call that could show a blind reviewer labels goes through `ask`. */
  run(ask: Unblinder['ask']): Promise<unknown>;
  /** Whether to reload the page's data afterwards, as it does by default. */
  refresh?: boolean;
}

/** A button that calls the server, is disabled meanwhile, and shows any error beside itself. */
export function ActionButton({ run, refresh, ...button }: ActionButtonProps): ReactNode {
  const action = useAction({ refresh });
  const { ask, dialog } = useUnblind();
  return (
    <>
      <Button disabled={action.busy} {...button} onClick={() => action.run(() => run(ask))} />
      <Notice tone="danger">{action.error}</Notice>
      {dialog}
    </>
  );
}

interface ActionDialogProps extends ComponentProps<typeof Dialog> {
  /** The labels of the two buttons. */
  verb: string;
  cancel?: string;
  danger?: boolean;
  disabled?: boolean;
  /** An error from elsewhere, such as a preview, to show where the action's own would be. */
  error?: string;
  refresh?: boolean;
  whenArchived?: boolean;
  /** `close` closes the dialog. */
  run(field: FormFields, close: () => void): Promise<unknown>;
}

/** A dialog whose form calls the server. After a failure it stays open, with what was typed. */
export function ActionDialog(props: ActionDialogProps): ReactNode {
  const { verb, cancel, danger, disabled, error, refresh, whenArchived, run, ...dialog } = props;
  const action = useAction({ refresh });
  const closeOwn = useCloseDialog();
  const close = dialog.onClose ?? closeOwn;
  return (
    <Dialog {...dialog}>
      <Form whenArchived={whenArchived} onFields={(field) => action.run(() => run(field, close))}>
        {dialog.children}
        <Notice tone="danger">{action.error ?? error}</Notice>
        <DialogActions>
          {/* A call that has been sent cannot be taken back. */}
          <Button disabled={action.busy} onClick={close}>
            {cancel ?? 'Cancel'}
          </Button>
          <Button
            type="submit"
            variant={danger ? 'danger' : 'primary'}
            disabled={action.busy || disabled}
          >
            {verb}
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}
