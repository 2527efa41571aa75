import { useRouter } from 'next/navigation';
import { useRef, useState, useTransition } from 'react';
import { errorMessage } from '@/lib/core/errors';

export interface Action {
  /** Runs the work unless some is under way. Resolves to whether it succeeded. */
  run(work: () => Promise<unknown>): Promise<boolean>;
  busy: boolean;
  error: string | null;
  /** For when what the error was about has been changed. */
  clearError(): void;
}

/** State for a button or form. After a success the page's data is reloaded, unless told not to. */
export function useAction({ refresh = true } = {}): Action {
  const router = useRouter();
  const running = useRef(false);
  const [busy, setBusy] = useState(false);
  const [refreshing, startRefresh] = useTransition();
  const [error, setError] = useState<string | null>(null);

  async function run(work: () => Promise<unknown>): Promise<boolean> {
    if (running.current) return false;
    running.current = true;
    setBusy(true);
    setError(null);
    try {
      await work();
      if (refresh) startRefresh(() => router.refresh());
      return true;
    } catch (failure) {
      setError(errorMessage(failure));
      return false;
    } finally {
      running.current = false;
      setBusy(false);
    }
  }
  return { run, busy: busy || refreshing, error, clearError: () => setError(null) };
}
