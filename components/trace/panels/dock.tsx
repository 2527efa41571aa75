import clsx from 'clsx';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useReaderStore } from '../reader-context';
import { ToolButton } from '../tool-button';

/** A panel under the steps, which stay in view and keep their place. */
export function Dock({
  title,
  note,
  actions,
  className,
  onClose,
  children,
}: {
  title: string;
  note?: ReactNode;
  actions?: ReactNode;
  className?: string;
  onClose?: () => void;
  children: ReactNode;
}): ReactNode {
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
