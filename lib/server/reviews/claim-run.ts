import * as contracts from '@/lib/core/api/reviews';
import { Refusal } from '@/lib/core/errors';
import { findRun, lockRun } from '../labels/find-run';
import { RUNS, type RunRow } from '../labels/visibility';
import { requireUser, type ProjectContext } from '../platform/context';
import type { Row } from '../platform/db';
import { operation } from '../platform/operation';
import { getAssignment } from './assignment';
import { expireLeases, findAssignment, leaseEnd, lockRunToReview, takeLease } from './leases';
import { pickRun } from './pick-run';
import { whyEmpty } from './queue';
import { failedTraining, nextCalibrationRun } from './training';

type Claim = Row.Assignment & { run: RunRow };

async function resume(ctx: ProjectContext, digest: string): Promise<Claim> {
  const run = await lockRunToReview(ctx, digest);
  const before = await findAssignment(ctx, run.id);
  const setAside = before.state === 'skipped' || before.state === 'expired';
  const lease = setAside ? await takeLease(ctx, run) : before;
  if (!lease)
    throw new Refusal('conflict', 'This run is no longer open to you. Your draft is kept.');
  return { ...lease, run };
}

async function stillHeld(ctx: ProjectContext, after?: string): Promise<Claim | undefined> {
  // Prisma sends an enum as text and casts it, which would keep this off the index of leases.
  const held = await ctx.db.$queryRaw<(Row.Assignment & { digest: string })[]>`
    UPDATE "Assignment" a SET "leaseUntil" = ${leaseEnd(ctx)}, "updatedAt" = now()
    WHERE "projectId" = ${ctx.project.id} AND "userId" = ${requireUser(ctx).id} AND state = 'active'
    RETURNING a.*, (SELECT digest FROM ${RUNS} r WHERE id = a."runId")`;
  const lease = held.sort((a, b) => a.id - b.id).find(({ digest }) => digest !== after);
  return lease && { ...lease, run: await findRun(ctx, lease.digest) };
}

/** Training comes first, then the queue, with now and then a hidden check. */
async function nextRun(ctx: ProjectContext): Promise<RunRow | null> {
  const training = await nextCalibrationRun(ctx, 'training');
  if (training) return lockRun(ctx, training);
  if (await failedTraining(ctx)) return null;
  const check =
    Math.random() < ctx.project.policy.checkShare && (await nextCalibrationRun(ctx, 'check'));
  return check ? lockRun(ctx, check) : pickRun(ctx);
}

async function leaseNext(ctx: ProjectContext): Promise<Claim | null> {
  await expireLeases(ctx);
  const run = await nextRun(ctx);
  const lease = run && (await takeLease(ctx, run));
  return run && lease && { ...lease, run };
}

export const claimRun = operation(contracts.claimRun, async (ctx, input) => {
  // One person's claims take turns, so a double click leases one run.
  await ctx.db.$executeRaw`
    SELECT 1 FROM "Member" WHERE "projectId" = ${ctx.project.id} AND "userId" = ${ctx.userId}
    FOR NO KEY UPDATE`;
  const claim = input.run
    ? await resume(ctx, input.run)
    : ((await stillHeld(ctx, input.after)) ?? (await leaseNext(ctx)));
  if (!claim) return { assignment: null, empty: await whyEmpty(ctx) };
  await ctx.audit({ runId: claim.runId });
  // Showing the run can be slow, so that waits until the locks are given up.
  const leased = { project: input.project, run: claim.run.digest };
  return async () => ({ ...(await getAssignment(ctx.actor, leased)), empty: null });
});
