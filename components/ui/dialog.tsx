'use client';

import clsx from 'clsx';
import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import { createContext, use, useState, type ComponentProps, type ReactNode } from 'react';
import { Button, buttonClass } from './button';

const CloseDialog = createContext((): void => undefined);

/** Closes the dialog that a `DialogButton` has opened. */
export function useCloseDialog(): () => void {
  return use(CloseDialog);
}

interface DialogProps {
  title: string;
  description?: ReactNode;
  wide?: boolean;
  onClose?: () => void;
  children?: ReactNode;
}

/** A modal, open for as long as it is rendered. */
export function Dialog({ title, description, wide, onClose, children }: DialogProps): ReactNode {
  const close = useCloseDialog();
  return (
    <Radix.Root open onOpenChange={onClose ?? close}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 bg-black/40" />
        <Radix.Content
          {...(!description && { 'aria-describedby': undefined })}
          className={clsx(
            'fixed top-[8vh] left-1/2 z-50 flex max-h-[84vh] w-[calc(100vw-2rem)] -translate-x-1/2 flex-col gap-4 overflow-y-auto rounded-lg border bg-surface p-5 shadow-xl',
            wide ? 'max-w-4xl' : 'max-w-lg',
          )}
        >
          <div className="pr-8">
            <Radix.Title className="text-base font-semibold wrap-anywhere">{title}</Radix.Title>
            {description && (
              <Radix.Description className="mt-1 text-muted">{description}</Radix.Description>
            )}
          </div>
          {children}
          <Radix.Close
            aria-label="Close"
            className={buttonClass({
              variant: 'ghost',
              size: 'sm',
              className: 'absolute top-4 right-3',
            })}
          >
            <X />
          </Radix.Close>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

export function DialogActions({ children }: { children: ReactNode }): ReactNode {
  return <div className="flex justify-end gap-2">{children}</div>;
}

interface DialogButtonProps extends Omit<ComponentProps<typeof Button>, 'onClick'> {
  dialog: ReactNode;
}

/** A button that opens a dialog, whose state lasts only while it is open. It needs no `onClose`. */
export function DialogButton({ dialog, ...button }: DialogButtonProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button {...button} onClick={() => setOpen(true)} />
      {isOpen && <CloseDialog value={() => setOpen(false)}>{dialog}</CloseDialog>}
    </>
  );
}

interface ConfirmDialogProps {
  title: string;
  description: ReactNode;
  /** The labels of the two buttons. */
  verb: ReactNode;
  cancel?: string;
  onConfirm(): unknown;
  onClose?(): void;
}

export function ConfirmDialog({
  verb,
  cancel = 'Cancel',
  onConfirm,
  ...dialog
}: ConfirmDialogProps): ReactNode {
  const close = useCloseDialog();
  function confirm(): void {
    if (!dialog.onClose) close();
    onConfirm();
  }
  return (
    <Dialog {...dialog}>
      <DialogActions>
        <Button onClick={dialog.onClose ?? close}>{cancel}</Button>
        <Button variant="danger" onClick={confirm}>
          {verb}
        </Button>
      </DialogActions>
    </Dialog>
  );
}

/** A button for something that is hard to undo. It says what will happen, and asks first. */
export function ConfirmButton({
  question,
  consequence,
  verb,
  cancel,
  onConfirm,
  ...button
}: Omit<DialogButtonProps, 'dialog'> &
  Partial<Pick<ConfirmDialogProps, 'verb' | 'cancel'>> & {
    question: string;
    consequence: ReactNode;
    onConfirm(): unknown;
  }): ReactNode {
  const dialog = (
    <ConfirmDialog
      title={question}
      description={consequence}
      verb={verb ?? button.children}
      {...{ cancel, onConfirm }}
    />
  );
  return <DialogButton {...button} dialog={dialog} />;
}
