import clsx from 'clsx';
import { X } from 'lucide-react';
import { Dialog } from 'radix-ui';
import type { KeyboardEvent, ReactNode } from 'react';
import { useReaderStore } from '../store/state';
import { ToolButton } from '../tool-button';

interface DockProps {
  title: string;
  note?: ReactNode;
  actions?: ReactNode;
  className?: string;
  onClose?: () => void;
  children: ReactNode;
}

/** A panel under the steps, which stay in view and keep their place. */
export function Dock({ title, note, actions, className, onClose, children }: DockProps): ReactNode {
  const store = useReaderStore();
  return (
    <section
      aria-label={title}
      className={clsx('flex shrink-0 flex-col border-t border-line-strong bg-canvas', className)}
    >
      <div className="flex h-9 shrink-0 items-center gap-2 border-b pr-1.5 pl-3">
        <h2 className="shrink-0 text-[13px] font-semibold">{title}</h2>
        <div role="status" className="min-w-0 flex-1 truncate text-xs text-muted">
          {note}
        </div>
        {actions}
        <ToolButton
          label="Close"
          shortcut="Esc"
          onClick={onClose ?? (() => store.setState({ panel: null }))}
        >
          <X />
        </ToolButton>
      </div>
      {children}
    </section>
  );
}

const MOVES: Record<string, 1 | -1> = {
  j: 1,
  ArrowRight: 1,
  ArrowDown: 1,
  k: -1,
  ArrowLeft: -1,
  ArrowUp: -1,
};

/** A modal that takes the whole window, in which J, K and the arrows move through a sequence. */
export function ScreenDialog(props: {
  title: string;
  controls?: ReactNode;
  /** The key that opened it closes it too. */
  shortcut: string;
  onMove: (direction: 1 | -1) => void;
  onClose: () => void;
  children: ReactNode;
}): ReactNode {
  const { title, controls, shortcut, onMove, onClose, children } = props;
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const direction = MOVES[event.key];
    const ownsKeys =
      event.target instanceof Element && event.target.closest('select, [data-scrolls]');
    if (ownsKeys && event.key.startsWith('Arrow')) return;
    if (direction) onMove(direction);
    else if (event.key === shortcut) onClose();
    else return;
    event.preventDefault();
  };
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-40 bg-black/50" />
        <Dialog.Content
          aria-describedby={undefined}
          onKeyDown={onKeyDown}
          onOpenAutoFocus={(event) => {
            event.preventDefault();
            if (event.target instanceof HTMLElement) event.target.focus();
          }}
          className="fixed inset-4 z-50 flex flex-col overflow-hidden rounded-lg border bg-surface shadow-xl outline-none"
        >
          <div className="flex h-11 shrink-0 items-center gap-2 border-b pr-2 pl-4">
            <Dialog.Title className="shrink-0 font-semibold">{title}</Dialog.Title>
            <div className="flex min-w-0 flex-1 items-center gap-2">{controls}</div>
            <ToolButton label="Close" shortcut="Esc" onClick={onClose}>
              <X />
            </ToolButton>
          </div>
          {children}
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
