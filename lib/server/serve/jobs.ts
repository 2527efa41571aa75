import { setTimeout as sleep } from 'node:timers/promises';
// These define the large changes, any of which a worker may have to finish.
import '../campaigns';
import '../imports/undo-import';
import '../projects';
import { proposalJob } from '../diagnosis/constraints';
import { diagnosisJob } from '../diagnosis/diagnosis-job';
import { diagnoseNewRuns, runsHaveArrived } from '../diagnosis/on-arrival';
import { projectTrialJob } from '../diagnosis/project-trial';
import { questionJob } from '../diagnosis/questions';
import { evaluationJob } from '../evaluations/start-evaluation';
import { catchUpTraces, tracesAreDue } from '../imports/live/catch-up';
import { closeSilentRuns } from '../imports/live/freeze';
import { importJob, previewJob } from '../imports/start-import';
import { clearAbandonedUploads } from '../imports/uploads';
import { modelModesJob } from '../insights/model-modes';
import { signsAreWaiting, updateSignsWhenIdle } from '../insights/store-signs';
import { clearLapsedSignIns } from '../platform/auth/sessions';
import { removeDroppedBlobs } from '../platform/blobs/removal';
import { clearAbandonedScratch } from '../platform/data-folder';
import { db, type Row } from '../platform/db';
import { attemptJob, isFinished, type Progress } from '../platform/jobs/attempt-job';
import type { JobKind, PeriodicTask } from '../platform/jobs/define-job';
import { compactProjectChanges } from '../platform/kept/project-version';
import { changesAreUnfinished, finishAbandonedChanges } from '../platform/large-change';
import { clearLapsedLimits } from '../platform/rate-limit';
import { releaseJob } from '../releases/cut-release';
import { releaseScanJob } from '../releases/scan-for-secrets';
import { indexRunsWhenIdle } from '../runs/search';

/** Every kind of job that a worker can run. */
export const JOB_KINDS: JobKind[] = [
  questionJob,
  importJob,
  previewJob,
  releaseJob,
  releaseScanJob,
  evaluationJob,
  proposalJob,
  projectTrialJob,
  diagnosisJob,
  modelModesJob,
];

export const PERIODIC_TASKS: PeriodicTask[] = [
  { name: 'clear-uploads', everyMinutes: 24 * 60, run: clearAbandonedUploads },
  { name: 'compact-changes', everyMinutes: 1, run: () => compactProjectChanges() },
  { name: 'clear-limits', everyMinutes: 60, run: clearLapsedLimits },
  { name: 'clear-sign-ins', everyMinutes: 24 * 60, run: clearLapsedSignIns },
  { name: 'close-silent-runs', everyMinutes: 1, run: closeSilentRuns },
  { name: 'read-traces', everyMinutes: 1 / 120, hasWork: tracesAreDue, run: catchUpTraces },
  { name: 'clear-scratch', everyMinutes: 60, run: clearAbandonedScratch },
  { name: 'remove-dropped-blobs', everyMinutes: 10, run: removeDroppedBlobs },
  {
    name: 'diagnose-new-runs',
    everyMinutes: 1 / 20,
    hasWork: runsHaveArrived,
    run: diagnoseNewRuns,
  },
  {
    name: 'finish-changes',
    everyMinutes: 1 / 20,
    hasWork: changesAreUnfinished,
    run: finishAbandonedChanges,
  },
  { name: 'index-runs', everyMinutes: 1, run: indexRunsWhenIdle },
  { name: 'find-signs', everyMinutes: 1 / 120, hasWork: signsAreWaiting, run: updateSignsWhenIdle },
];

const POLL_MS = 250;

/**
 * Runs a job in this process, or waits for the worker that got to it first.
 * Resolves to the finished row, whose status may be `failed`.
 */
export async function runJobNow(
  id: string,
  onProgress?: (progress: Progress) => void,
): Promise<Row.Job> {
  const read = () => db().job.findUniqueOrThrow({ where: { id } });
  const reporting =
    onProgress && setInterval(() => void read().then(onProgress, () => undefined), POLL_MS * 2);
  try {
    for (;;) {
      await attemptJob(id, JOB_KINDS);
      const job = await read();
      if (isFinished(job)) return job;
      await sleep(POLL_MS);
    }
  } finally {
    clearInterval(reporting);
  }
}
