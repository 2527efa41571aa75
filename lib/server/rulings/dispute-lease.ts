import { Refusal } from '@/lib/core/errors';
import {
  closedRuns,
  disputesFor,
  labelsOn,
  ownRulings,
  reviewedSql,
  runIn,
  runMeets,
  type Dispute,
  type RunRow,
} from '../labels/visibility';
import { nobodyToConfirmSql } from '../labels/who-rules';
import { requireUser, type ProjectContext } from '../platform/context';
import { Prisma, type Row } from '../platform/db';

const LEASE_MS = 20 * 60_000;

/** The columns of a run that nobody is ruling on. */
export const NO_RULING_LEASE = { rulingLeaseUserId: null, rulingLeaseUntil: null };

/** Where a dispute `r` from `disputesFor` stands for the caller. */
export function disputeStatusSql(ctx: ProjectContext): Prisma.Sql {
  const userId = requireUser(ctx).id;
  return Prisma.sql`CASE
    WHEN r."rulingLeaseUntil" > now() AND r."rulingLeaseUserId" <> ${userId} THEN 'leased'
    WHEN r."extraWanted" > 0 AND r."extraWanted" > r."extraReviews" THEN 'awaiting_review'
    WHEN r.proposal IS NULL THEN 'ready'
    WHEN r."proposedBy" <> ${userId} OR ${nobodyToConfirmSql(ctx.project, userId)} THEN 'to_confirm'
    ELSE 'awaiting_confirmation' END`;
}

/** The id of whoever is ruling on the run at this moment. */
export function leaseHolder({ rulingLeaseUserId, rulingLeaseUntil }: Row.Run): string | null {
  return (rulingLeaseUntil?.getTime() ?? 0) > Date.now() ? rulingLeaseUserId : null;
}

/** Someone who comes back to a run after ruling on it, as from a second tab, is told so. */
async function refuseIfRuledByCaller(ctx: ProjectContext, run: RunRow): Promise<void> {
  const own = await labelsOn(ctx.db, ownRulings(ctx), [run.id]);
  if (own.some(({ status }) => status === 'standing')) {
    throw new Refusal('conflict', 'You have ruled on this run.', {
      ruledByYou: true,
      disputeOver: true,
    });
  }
}

const WHY_NO_DISPUTE: Partial<Record<Row.Run['state'], string>> = {
  ruled: 'Someone else has ruled on it.',
  excluded: 'It has been excluded.',
  agreed: 'Its reviews agree.',
  single: 'It has a single review, which is its final label.',
};

/** Open runs and those that the caller is blind to share one message, which reveals no state. */
async function whyNoDispute(ctx: ProjectContext, run: RunRow): Promise<string> {
  const closed = await runIn(ctx.db, closedRuns(ctx), run.id);
  return (
    (closed && WHY_NO_DISPUTE[closed.state]) ??
    'If it was disputed, an undone import or a change of policy may have put it back in review.'
  );
}

/** Refuses a caller who may not rule on the run. */
export async function findDispute(ctx: ProjectContext, run: RunRow): Promise<Dispute> {
  requireUser(ctx);
  const dispute = await runIn(ctx.db, disputesFor(ctx), run.id);
  if (dispute) return dispute;
  await refuseIfRuledByCaller(ctx, run);
  if (!ctx.project.policy.consensus && (await runMeets(ctx.db, run.id, reviewedSql(ctx))))
    throw new Refusal('conflict', 'You reviewed this run, so someone else rules on it.');
  const message = `This run is not awaiting a ruling from you. ${await whyNoDispute(ctx, run)}`;
  throw new Refusal('conflict', message, { disputeOver: true });
}

/**
 * Takes or renews the caller's lease on a locked run, noting the browser tab that has it open.
 * `unconfirmed` says that they reviewed the run and nobody else could confirm their ruling, so it
 * stands without that.
 */
export async function leaseDispute(
  ctx: ProjectContext,
  run: RunRow,
  tab?: string,
): Promise<Dispute & { unconfirmed: boolean }> {
  const dispute = await findDispute(ctx, run);
  const userId = requireUser(ctx).id;
  const holder = leaseHolder(dispute);
  if (holder && holder !== userId)
    throw new Refusal('conflict', 'Someone else is ruling on this run.');
  const tabs = new Set([...(holder ? dispute.rulingLeaseTabs : []), ...(tab ? [tab] : [])]);
  await ctx.db.run.updateMany({
    where: { id: run.id },
    data: {
      rulingLeaseUserId: userId,
      rulingLeaseUntil: new Date(Date.now() + LEASE_MS),
      rulingLeaseTabs: [...tabs],
    },
  });
  const alone = nobodyToConfirmSql(ctx.project, userId);
  return { ...dispute, unconfirmed: dispute.reviewed && (await runMeets(ctx.db, run.id, alone)) };
}

/**
 * Notes that a browser tab has left the caller's disputes, or one of them. A lease ends when its last
 * tab leaves, or at once if no tab is named.
 */
export async function leaveDisputes(
  { db, project, userId }: ProjectContext,
  tab: string | undefined,
  runId?: number,
): Promise<void> {
  const remaining = Prisma.sql`array_remove("rulingLeaseTabs", ${tab ?? null}::text)`;
  const stays = Prisma.sql`${Boolean(tab)}::boolean AND cardinality(${remaining}) > 0`;
  await db.$executeRaw`
    UPDATE "Run" SET "rulingLeaseTabs" = ${remaining},
      "rulingLeaseUserId" = CASE WHEN ${stays} THEN "rulingLeaseUserId" END,
      "rulingLeaseUntil" = CASE WHEN ${stays} THEN "rulingLeaseUntil" END
    WHERE "projectId" = ${project.id} AND state = 'disputed' AND "rulingLeaseUserId" = ${userId}
      AND id = coalesce(${runId ?? null}::int, id)`;
}
