import type { Prisma, Row } from '../platform/db';
import { showsOutcome, type Scope } from './shows-outcome';

const MOST_SUCCESSES = 20;

export type SuccessRow = Pick<
  Row.Run,
  'id' | 'digest' | 'sourceId' | 'trial' | 'model' | 'stepCount'
>;

function sameTask({ taskId, task, benchmark }: Row.Run): Prisma.RunWhereInput | undefined {
  if (taskId !== null) return { taskId };
  return task.trim() ? { taskId: null, task, benchmark } : undefined;
}

/** Naming a run here tells its outcome, so one whose outcome is hidden is never named. */
export async function findSuccesses(ctx: Scope, run: Row.Run): Promise<SuccessRow[]> {
  const task = sameTask(run);
  if (!task || !(await showsOutcome(ctx, run))) return [];
  const rows = await ctx.db.run.findMany({
    where: {
      ...task,
      projectId: ctx.project.id,
      id: { not: run.id },
      outcome: 'succeeded',
      OR: [{ batchId: null }, { batch: { hideOutcome: false } }],
    },
    select: { id: true, digest: true, sourceId: true, trial: true, model: true, stepCount: true },
    orderBy: { id: 'asc' },
    take: MOST_SUCCESSES,
  });
  // The same model differs in the fewest other ways.
  return rows.sort((a, b) => Number(b.model === run.model) - Number(a.model === run.model));
}
