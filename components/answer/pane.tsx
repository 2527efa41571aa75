import type { ReactNode } from 'react';

/** The reader's side pane: a title, a body that scrolls, and buttons that stay in view. */
export function Pane({
  title,
  status,
  footer,
  wide,
  children,
}: {
  title: string;
  status?: ReactNode;
  footer?: ReactNode;
  /** Room for two answers side by side. */
  wide?: boolean;
  children: ReactNode;
}): ReactNode {
  return (
    <aside aria-label={title} data-wide={wide} className="flex min-h-0 flex-1 flex-col">
      <div className="flex h-10 shrink-0 items-center justify-between gap-2 border-b px-3">
        <h2 className="font-semibold whitespace-nowrap">{title}</h2>
        <div className="flex min-w-0 items-center gap-3 text-xs">{status}</div>
      </div>
      <div
        tabIndex={0}
        role="group"
        aria-label={`${title} details`}
        className="relative flex min-h-0 flex-1 flex-col gap-3 scroll-pt-14 overflow-y-auto p-3 -outline-offset-2"
      >
        {children}
      </div>
      {footer && <div className="flex shrink-0 flex-col gap-2 border-t p-3">{footer}</div>}
    </aside>
  );
}
