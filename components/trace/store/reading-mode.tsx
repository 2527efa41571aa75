'use client';

// The choice between turns and steps is kept in a cookie, so that the server draws the first screen
// as it will stay.
import { createContext, useContext, type ReactNode } from 'react';
import { LENGTH_LIMITS } from '@/lib/core/trace/length';

const Remembered = createContext<string | undefined>(undefined);
const readers = new Set<(byTurn: boolean) => void>();

export function ReadingMode(props: { cookie: string | undefined; children: ReactNode }): ReactNode {
  return <Remembered value={props.cookie}>{props.children}</Remembered>;
}

/** Whether a run opens by turn: as last chosen, and until then if it is long. */
export function useOpensByTurn(stepCount: number): () => boolean {
  const sent = useContext(Remembered);
  return () => {
    const chosen =
      typeof document === 'undefined' ? sent : /(?:^|; )reading=(\w+)/.exec(document.cookie)?.[1];
    return chosen ? chosen === 'turns' : stepCount > LENGTH_LIMITS.short;
  };
}

/** Remembers the choice and tells every reader, since the next run may be waiting out of sight. */
export function chooseReadingMode(byTurn: boolean): void {
  document.cookie = `reading=${byTurn ? 'turns' : 'steps'}; path=/; max-age=31536000; samesite=lax`;
  for (const tell of readers) tell(byTurn);
}

export function onReadingMode(tell: (byTurn: boolean) => void): () => void {
  readers.add(tell);
  return () => void readers.delete(tell);
}
