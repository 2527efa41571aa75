import { useEffect, useState } from 'react';
import { errorMessage } from '@/lib/core/errors';

const POLL_MS = 2000;

/** Reads again and again while the tab is in view. `read` must keep its identity between renders. */
export function usePolled<T>(
  initial: T,
  read: (signal: AbortSignal) => Promise<T>,
): { data: T; error: string | null; reload(): void } {
  const [data, setData] = useState(initial);
  const [error, setError] = useState<string | null>(null);
  const [round, setRound] = useState(0);

  useEffect(() => {
    const stop = new AbortController();
    let timer = setTimeout(poll);
    async function poll(): Promise<void> {
      try {
        if (!document.hidden) setData(await read(stop.signal));
        setError(null);
      } catch (failure) {
        if (!stop.signal.aborted) setError(`${errorMessage(failure)} Trying again.`);
      }
      if (!stop.signal.aborted) timer = setTimeout(poll, POLL_MS);
    }
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [read, round]);

  return { data, error, reload: () => setRound((last) => last + 1) };
}
