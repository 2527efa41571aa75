import type { ReactNode } from 'react';

/** A key hint. It takes the colour of the text around it and is left out of accessible names. */
export function Kbd({ children }: { children: ReactNode }): ReactNode {
  return (
    <kbd
      aria-hidden
      className="inline-flex h-4.5 min-w-4.5 shrink-0 items-center justify-center rounded border border-current/25 px-1 font-sans text-[11px] leading-none font-normal"
    >
      {children}
    </kbd>
  );
}
