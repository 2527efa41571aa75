import { Refusal } from '@/lib/core/errors';
import type { ProjectContext } from '../platform/context';
import type { Row } from '../platform/db';

export async function findJob(ctx: ProjectContext, id: string): Promise<Row.Job> {
  const job = await ctx.db.job.findFirst({ where: { id, projectId: ctx.project.id } });
  if (!job) throw new Refusal('not_found', 'This project has no such job.');
  return job;
}
