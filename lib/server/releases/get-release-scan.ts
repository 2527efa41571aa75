import * as contracts from '@/lib/core/api/releases';
import { Refusal } from '@/lib/core/errors';
import { scanReportSchema } from '@/lib/core/release/scan';
import { findJob } from '../jobs/find-job';
import { operation } from '../platform/operation';
import { releaseScanJob } from './scan-job';

export const getReleaseScan = operation(contracts.getReleaseScan, async (ctx, input) => {
  const job = await findJob(ctx, input.job);
  if (job.kind !== releaseScanJob.kind) throw new Refusal('not_found', 'That job is not a scan.');
  if (job.status !== 'succeeded') {
    throw new Refusal('conflict', job.error ?? `The scan has not finished: it is ${job.status}.`);
  }
  return scanReportSchema.parse(job.result);
});
