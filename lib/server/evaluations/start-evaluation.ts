import { randomUUID } from 'node:crypto';
import * as contracts from '@/lib/core/api/evaluations';
import { enqueueJob } from '../platform/jobs/enqueue-job';
import { operation } from '../platform/operation';
import { findRelease, storedManifest } from '../releases/stored-release';
import { evaluationJob } from './evaluation-job';
import { evaluateOptions } from './settings';

export const startEvaluation = operation(contracts.startEvaluation, async (ctx, input) => {
  const { db, userId } = ctx;
  const release = await findRelease(ctx, input.release);
  const { name } = storedManifest(release);
  const methods = evaluateOptions(input).methods.map((method) => method.name);
  const options = contracts.evaluationOptionsSchema.parse({ ...input, methods });
  const [id, projectId] = [randomUUID(), ctx.project.id];
  const job = await enqueueJob(db, {
    kind: evaluationJob.kind,
    projectId,
    userId,
    input: { evaluation: id, predictions: input.predictions },
    runHere: ctx.actor.kind === 'operator',
  });
  await db.evaluation.create({
    data: { id, projectId, releaseId: release.id, jobId: job.id, options },
  });
  await ctx.audit({ detail: { evaluation: id, release: name, ...options } });
  return { id, job };
});
