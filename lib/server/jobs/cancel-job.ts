import * as contracts from '@/lib/core/api/jobs';
import { operation } from '../platform/operation';
import { findJob } from './find-job';

export const cancelJob = operation(contracts.cancelJob, async (ctx, input) => {
  const { id, kind } = await findJob(ctx, input.job);
  await ctx.db.job.updateMany({
    where: { id, status: 'queued' },
    data: { status: 'cancelled', cancelRequested: true, finishedAt: new Date() },
  });
  await ctx.db.job.updateMany({
    where: { id, status: 'running' },
    data: { cancelRequested: true },
  });
  await ctx.audit({ detail: { job: id, kind } });
  return findJob(ctx, id);
});
