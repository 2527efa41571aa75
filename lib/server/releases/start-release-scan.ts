import * as contracts from '@/lib/core/api/releases';
import { enqueueJob } from '../platform/jobs/enqueue-job';
import { operation } from '../platform/operation';
import { releaseScanJob } from './scan-job';

export const startReleaseScan = operation(contracts.startReleaseScan, async (ctx, input) => {
  const projectId = ctx.project.id;
  const job = await enqueueJob(ctx.db, {
    kind: releaseScanJob.kind,
    projectId,
    userId: ctx.userId,
    input: { projectId, notes: input.notes, redact: input.redact },
    runHere: ctx.actor.kind === 'operator',
  });
  return { job };
});
