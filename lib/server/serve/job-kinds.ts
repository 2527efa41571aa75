import { proposalJob } from '../diagnosis/constraints';
import { evaluationJob } from '../evaluations/start-evaluation';
import { closeSilentRuns } from '../imports/live/freeze';
import { importJob, previewJob } from '../imports/start-import';
import { clearAbandonedUploads } from '../imports/uploads';
import { clearLapsedSignIns } from '../platform/auth/sessions';
import { removeDroppedBlobs } from '../platform/blobs/remove-dropped';
import { clearAbandonedScratch } from '../platform/data-folder';
import type { JobKind, PeriodicTask } from '../platform/jobs/define-job';
import { clearLapsedLimits } from '../platform/rate-limit';
import { releaseJob } from '../releases/cut-release';
import { releaseScanJob } from '../releases/scan-for-secrets';
import { indexRunsWhenIdle } from '../runs/search';

/** Every kind of job that a worker can run. */
export const JOB_KINDS: JobKind[] = [
  // Imports
  importJob,
  previewJob,

  // Releases
  releaseJob,
  releaseScanJob,

  // Evaluations
  evaluationJob,

  // Diagnosis
  proposalJob,
];

export const PERIODIC_TASKS: PeriodicTask[] = [
  { name: 'clear-uploads', cron: '23 3 * * *', run: clearAbandonedUploads },
  { name: 'clear-limits', cron: '41 * * * *', run: clearLapsedLimits },
  { name: 'clear-sign-ins', cron: '43 3 * * *', run: clearLapsedSignIns },
  { name: 'close-silent-runs', cron: '* * * * *', run: closeSilentRuns },
  { name: 'clear-scratch', cron: '17 * * * *', run: clearAbandonedScratch },
  { name: 'remove-dropped-blobs', cron: '*/10 * * * *', run: removeDroppedBlobs },
  { name: 'index-runs', cron: '* * * * *', run: indexRunsWhenIdle },
];
