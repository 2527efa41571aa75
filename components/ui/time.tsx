'use client';

import { useSyncExternalStore, type ReactNode } from 'react';

const never = (): (() => void) => () => undefined;

/** An ISO time in the reader's own zone. The server, which does not know the zone, writes UTC. */
export function Time({ value }: { value: string }): ReactNode {
  const timeZone = useSyncExternalStore(
    never,
    () => undefined,
    () => 'UTC',
  );
  return (
    <time dateTime={value} className="whitespace-nowrap" suppressHydrationWarning>
      {new Date(value).toLocaleString('en-GB', {
        dateStyle: 'medium',
        timeStyle: 'short',
        timeZone,
      })}
    </time>
  );
}
