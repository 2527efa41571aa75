import { proposalJob } from './diagnosis/proposal-job';
import { evaluationJob } from './evaluations/evaluation-job';
import { clearAbandonedUploads } from './imports/clear-abandoned';
import { importJob, previewJob } from './imports/jobs';
import { closeSilentRuns } from './live/close-silent-runs';
import { removeDroppedBlobs } from './platform/blobs/remove-dropped';
import { clearAbandonedScratch } from './platform/folder/scratch';
import type { JobKind, PeriodicTask } from './platform/jobs/define-job';
import { clearLapsedSignIns } from './platform/auth/sign-ins';
import { clearLapsedLimits } from './platform/rate-limit';
import { releaseJob } from './releases/release-job';
import { releaseScanJob } from './releases/scan-job';
import { indexRunsWhenIdle } from './search/index-runs';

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
