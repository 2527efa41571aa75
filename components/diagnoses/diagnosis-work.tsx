'use client';

import type { ReactNode } from 'react';
import { ActionButton } from '@/components/api/actions';
import { api, isRunning } from '@/components/api/client';
import { JobProgress } from '@/components/api/job-progress';
import { useAction } from '@/components/api/use-action';
import { useRefreshWhile } from '@/components/api/use-refresh';
import { UnlessArchived } from '@/components/ui/archived';
import { Select } from '@/components/ui/form';
import { Card } from '@/components/ui/page';
import { Notice } from '@/components/ui/status';
import type { DiagnosisJob, DiagnosisStatus } from '@/lib/core/api/diagnoses';
import { DiagnoseButton } from './diagnose-button';

const REFRESH_MS = 2000;

interface Props {
  project: string;
  status: DiagnosisStatus;
}

function JobLine({ project, job }: { project: string; job: DiagnosisJob }): ReactNode {
  const by = job.methods.join(', ');
  if (isRunning(job)) {
    return (
      <div className="flex flex-col gap-1">
        <p className="font-medium">Diagnosing by {by}</p>
        <JobProgress project={project} job={job.id} />
      </div>
    );
  }
  const hasEnded = job.status === 'succeeded';
  const word = hasEnded ? 'Finished' : job.status === 'failed' ? 'Stopped' : 'Cancelled';
  return (
    <div className="flex flex-wrap items-center gap-3">
      <p className="text-muted">
        {word} ({by}){job.message && `: ${job.message}`}.
      </p>
      {(!hasEnded || job.failures > 0) && (
        <UnlessArchived>
          <ActionButton
            size="sm"
            run={() => api('POST /projects/{project}/diagnoses/resume', { project, job: job.id })}
          >
            {hasEnded ? 'Try those again' : 'Resume'}
          </ActionButton>
        </UnlessArchived>
      )}
      <Notice tone="danger" className="w-full">
        {job.error}
      </Notice>
    </div>
  );
}

function OnArrival({ project, status: { methods, onArrival } }: Props): ReactNode {
  const action = useAction();
  const names = methods.filter(({ problem }) => !problem).map(({ name }) => name);
  const choose = (method: string | null): Promise<unknown> =>
    api('PUT /projects/{project}/diagnoses/on-arrival', { project, method });
  return (
    <>
      <label className="flex items-center gap-2 text-muted">
        Diagnose new runs as they arrive
        <Select
          className="text-ink"
          value={onArrival ?? ''}
          disabled={action.busy}
          onValue={(value) => action.run(() => choose(value || null))}
          options={names.map((name) => [name, `By ${name}`])}
        >
          <option value="">No</option>
          {onArrival && !names.includes(onArrival) && (
            <option value={onArrival}>By {onArrival}, which cannot be used now</option>
          )}
        </Select>
      </label>
      <Notice tone="danger" className="w-full">
        {action.error}
      </Notice>
    </>
  );
}

/** For a lead: starting a diagnosis, and the jobs that are under way or have just ended. */
export function DiagnosisWork({ project, status }: Props): ReactNode {
  useRefreshWhile(status.jobs.some(isRunning), REFRESH_MS);
  return (
    <>
      <UnlessArchived>
        <div className="flex flex-wrap items-center justify-between gap-3">
          <DiagnoseButton
            variant="primary"
            heading="Diagnose all failed runs"
            target={{ project, onlyFailed: true }}
          >
            Diagnose all failed runs
          </DiagnoseButton>
          <OnArrival project={project} status={status} />
        </div>
      </UnlessArchived>
      {status.jobs.length > 0 && (
        <Card stack>
          {status.jobs.map((job) => (
            <JobLine key={job.id} project={project} job={job} />
          ))}
        </Card>
      )}
    </>
  );
}
