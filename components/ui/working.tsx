import type { ReactNode } from 'react';

/** The one sign that a page is waiting for the server. It floats, so nothing moves for it. */
export function Working(): ReactNode {
  return (
    <div className="pointer-events-none fixed inset-x-0 bottom-6 z-60 flex justify-center">
      <p className="flex items-center gap-2 rounded-full bg-ink px-3.5 py-2 font-medium text-canvas shadow-lg">
        <span className="size-3.5 rounded-full border-2 border-current/30 border-t-current motion-safe:animate-spin" />
        Working…
      </p>
    </div>
  );
}
