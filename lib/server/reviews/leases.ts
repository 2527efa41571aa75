import { Refusal } from '@/lib/core/errors';
import { queueOrder } from '@/lib/core/protocol/queue';
import { findRun, lockRun } from '../labels/find-run';
import { settleRuns } from '../labels/settle-runs';
import { runMeets, RUNS, type RunRow } from '../labels/visibility';
import { requireUser, type ProjectContext } from '../platform/context';
import { Prisma, type Row } from '../platform/db';
import { recountNow } from '../projects/policy';
import { unseenSql } from './pick-run';
import { drawSuggestion } from './suggestion';

export function leaseEnd({ project }: ProjectContext): Date {
  return new Date(Date.now() + project.policy.leaseMinutes * 60_000);
}

/** Locks a run, with the reviewer count that the policy now gives it. */
export async function lockRunToReview(ctx: ProjectContext, digest: string): Promise<RunRow> {
  const run = await lockRun(ctx, digest);
  return (await recountNow(ctx, run.id)) ? findRun(ctx, digest) : run;
}

export async function findAssignment(
  ctx: ProjectContext,
  runId: number,
  lock = Prisma.empty,
): Promise<Row.Assignment> {
  const [assignment] = await ctx.db.$queryRaw<Row.Assignment[]>`
    SELECT * FROM "Assignment" WHERE "runId" = ${runId} AND "userId" = ${requireUser(ctx).id} ${lock}`;
  if (!assignment) throw new Refusal('not_found', 'This run has not been assigned to you.');
  return assignment;
}

/** Puts back the runs whose leases have run out. Their drafts stay. */
export async function expireLeases({ db, project }: ProjectContext): Promise<void> {
  const expired = await db.$queryRaw<{ runId: number }[]>`
    WITH due AS (
      SELECT a.id FROM "Assignment" a JOIN ${RUNS} r ON r.id = a."runId"
      WHERE a."projectId" = ${project.id} AND a.state = 'active' AND a."leaseUntil" < now()
      FOR NO KEY UPDATE OF r, a SKIP LOCKED)
    UPDATE "Assignment" SET state = 'expired' WHERE id = ANY(ARRAY(SELECT id FROM due))
    RETURNING "runId"`;
  await settleRuns(
    db,
    project,
    expired.map((lease) => lease.runId),
  );
}

/** Leases a run that the caller has locked. Null when it has no place for them. */
export async function takeLease(ctx: ProjectContext, run: RunRow): Promise<Row.Assignment | null> {
  const { db } = ctx;
  const calibration = run.purpose === 'training' || run.purpose === 'check';
  if (!calibration && run.openSlots === 0) return null;
  if (!(await runMeets(db, run.id, unseenSql(ctx)))) return null;

  if (!calibration) {
    await db.run.updateMany({
      where: { id: run.id },
      data: { openSlots: { decrement: 1 }, queueOrder: queueOrder(run.digest, true) },
    });
  }
  const key = { runId: run.id, userId: requireUser(ctx).id };
  // A closed run has a place only when an adjudicator has asked for another review.
  const kind = calibration ? 'calibration' : run.closedAt ? 'extra' : 'standard';
  const lease = { kind, state: 'active', leaseUntil: leaseEnd(ctx) } as const;
  const suggestion = kind === 'standard' ? drawSuggestion(ctx) : undefined;
  return db.assignment.upsert({
    where: { runId_userId: key },
    create: { ...key, ...lease, projectId: ctx.project.id, suggestion },
    // A run that is taken up again keeps the suggestion that it had, or its lack of one.
    update: lease,
  });
}
