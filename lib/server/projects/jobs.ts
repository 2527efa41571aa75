import * as contracts from '@/lib/core/api/jobs';
import { Refusal } from '@/lib/core/errors';
import type { ProjectContext } from '../platform/context';
import type { Db, Row } from '../platform/db';
import { countWorkers } from '../platform/jobs/worker-presence';
import { operation } from '../platform/operation';

export async function findJob(ctx: ProjectContext, id: string): Promise<Row.Job> {
  const job = await ctx.db.job.findFirst({ where: { id, projectId: ctx.project.id } });
  if (!job) throw new Refusal('not_found', 'This project has no such job.');
  return job;
}

export const getJob = operation(contracts.getJob, (ctx, input) => findJob(ctx, input.job));

export const getWorkers = operation(contracts.getWorkers, async () => ({
  running: await countWorkers(),
}));

/** Cancels a job that is waiting, and asks one that is running to stop. */
export async function stopJob(db: Db, id: string): Promise<void> {
  await db.job.updateMany({
    where: { id, status: 'queued' },
    data: { status: 'cancelled', cancelRequested: true, finishedAt: new Date() },
  });
  await db.job.updateMany({
    where: { id, status: 'running' },
    data: { cancelRequested: true },
  });
}

export const cancelJob = operation(contracts.cancelJob, async (ctx, input) => {
  const { id, kind } = await findJob(ctx, input.job);
  await stopJob(ctx.db, id);
  await ctx.audit({ detail: { job: id, kind } });
  return findJob(ctx, id);
});
