import { Activity, type ReactNode } from 'react';

const markLive = (element: HTMLElement | null): void => element?.setAttribute('data-live', '');

/**
 * A block that the server has drawn, and that React takes over only after the keys work. A click in
 * it, or a change to what it shows, starts it at once. It must not register commands.
 *
 * `Suspense` would do the same, but the server sends a large one hidden, for a script to reveal.
 */
export function StartLater({
  className,
  children,
}: {
  className?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <Activity>
      <div ref={markLive} data-later className={className}>
        {children}
      </div>
    </Activity>
  );
}
