import { Refusal } from '@/lib/core/errors';
import { settleRuns } from '../labels/settle-runs';
import { closedSql, runsWhere } from '../labels/visibility';
import type { ProjectContext } from '../platform/context';
import type { Prisma, Row } from '../platform/db';
import { lockRun } from '../runs/find-run';

/** Locks a run whose state the caller may know. A refusal tells a blind caller nothing. */
export async function lockClosedRun(ctx: ProjectContext, digest: string): Promise<Row.Run> {
  const run = await lockRun(ctx, digest);
  if ((await runsWhere(ctx.db, [run.id], closedSql(ctx))).size) return run;
  throw new Refusal('conflict', "This can be done once all of the run's reviews are in.");
}

export async function curateRun(
  ctx: ProjectContext,
  run: Row.Run,
  data: Prisma.RunUpdateManyMutationInput,
  detail: object,
): Promise<{ ok: true }> {
  await ctx.db.run.updateMany({ where: { id: run.id }, data });
  await settleRuns(ctx.db, ctx.project, [run.id]);
  await ctx.audit({ runId: run.id, detail });
  return { ok: true };
}
