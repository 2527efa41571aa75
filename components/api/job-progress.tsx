'use client';

import { useRouter } from 'next/navigation';
import { useEffect, useEffectEvent, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Notice, Progress } from '@/components/ui/status';
import type { JobView } from '@/lib/core/api/jobs';
import { api, isRunning } from './client';
import { useAction } from './use-action';
import { useApi } from './use-api';
import { WorkerNotice } from './worker-notice';

const POLL_MS = 600;

interface JobProgressProps {
  project: string;
  job: string;
  onEnd?: (job: JobView) => void;
}

/** Follows a job to its end, then calls `onEnd`, or reloads the page's data. */
export function JobProgress({ project, job, onEnd }: JobProgressProps): ReactNode {
  const router = useRouter();
  const cancel = useAction({ refresh: false });
  const { data: view } = useApi(
    'GET /projects/{project}/jobs/{job}',
    { project, job },
    {
      // A failed read does not stop the polling, because a job outlasts a restart of the server.
      refetchInterval: ({ state }) => (!state.data || isRunning(state.data)) && POLL_MS,
      refetchIntervalInBackground: true,
    },
  );
  const end = useEffectEvent((ended: JobView) => (onEnd ? onEnd(ended) : router.refresh()));
  useEffect(() => {
    if (view && !isRunning(view)) end(view);
  }, [view]);

  if (view?.status === 'failed') return <Notice tone="danger">{view.error}</Notice>;
  if (view?.status === 'cancelled') return <Notice>Cancelled.</Notice>;
  const text = view?.message ?? (view?.status === 'queued' ? 'Waiting to start' : 'Working');
  const stop = (): Promise<unknown> =>
    api('POST /projects/{project}/jobs/{job}/cancel', { project, job });
  return (
    <div className="flex flex-col gap-2">
      <div className="flex items-center gap-3">
        <div className="flex min-w-0 flex-1 flex-col gap-1.5">
          <p className="truncate text-muted">{cancel.error ?? text}</p>
          <Progress label="Progress" done={view?.done ?? 0} total={view?.total ?? null} />
        </div>
        <Button size="sm" disabled={view?.status === 'succeeded'} onClick={() => cancel.run(stop)}>
          Cancel
        </Button>
      </div>
      <WorkerNotice />
    </div>
  );
}
