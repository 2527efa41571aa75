import { useEffect, useState } from 'react';
import type { BatchDesign, BatchPreview } from '@/lib/core/api/batches';
import { errorMessage } from '@/lib/core/errors';
import { api } from '../api/client';

const PAUSE_MS = 250;

interface Previewed {
  design?: BatchDesign;
  preview?: BatchPreview;
  error?: string;
}

/** What a design would draw. `current` is false while the preview is of an earlier design. */
export function usePreview(design: BatchDesign): Previewed & { current: boolean } {
  const [last, setLast] = useState<Previewed>({});
  useEffect(() => {
    const stop = new AbortController();
    const ask = (): Promise<void> =>
      api('GET /projects/{project}/batch-preview', design, { signal: stop.signal }).then(
        (preview) => setLast({ design, preview }),
        (error: unknown) => {
          if (!stop.signal.aborted) setLast({ design, error: errorMessage(error) });
        },
      );
    const timer = setTimeout(ask, PAUSE_MS);
    return () => {
      clearTimeout(timer);
      stop.abort();
    };
  }, [design]);
  return { ...last, current: last.design === design };
}
