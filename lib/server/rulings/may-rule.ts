import { Refusal } from '@/lib/core/errors';
import { can } from '@/lib/core/protocol/permissions';
import { blindSql, runsWhere } from '../labels/visibility';
import { nobodyToConfirmSql } from '../labels/who-rules';
import { requireUser, type ProjectContext } from '../platform/context';
import { Prisma, type Row } from '../platform/db';

const LEASE_MS = 20 * 60_000;

/** The columns of a run that nobody is ruling on. */
export const NO_RULING_LEASE = { rulingLeaseUserId: null, rulingLeaseUntil: null };

export function reviewedSql(ctx: ProjectContext): Prisma.Sql {
  return Prisma.sql`EXISTS (
    SELECT 1 FROM "Review" own WHERE own."runId" = r.id AND own."userId" = ${requireUser(ctx).id})`;
}

/** On "Run" r: a dispute that the caller may rule on, alone or by consensus. */
export function mayRuleSql(ctx: ProjectContext): Prisma.Sql {
  const alone = can(ctx.roles, 'adjudicate');
  const together = ctx.project.policy.consensus;
  return Prisma.sql`(r."projectId" = ${ctx.project.id} AND r.state = 'disputed'
    AND CASE WHEN ${reviewedSql(ctx)} THEN ${together}::boolean ELSE ${alone}::boolean END
    AND NOT ${blindSql(ctx)})`;
}

/** On "Run" r: where a dispute stands for the caller. */
export function disputeStatusSql(ctx: ProjectContext): Prisma.Sql {
  const userId = requireUser(ctx).id;
  return Prisma.sql`CASE
    WHEN r."rulingLeaseUntil" > now() AND r."rulingLeaseUserId" <> ${userId} THEN 'leased'
    WHEN r."extraWanted" > 0 AND r."extraWanted" > (
      SELECT count(*) FROM "Review" v WHERE v."runId" = r.id AND v.kind = 'extra')
      THEN 'awaiting_review'
    ELSE coalesce((
      SELECT CASE WHEN g."userId" <> ${userId} OR ${nobodyToConfirmSql(ctx.project, userId)}
        THEN 'to_confirm' ELSE 'awaiting_confirmation' END
      FROM "Ruling" g WHERE g."runId" = r.id AND g.status = 'proposed'), 'ready') END`;
}

export interface Standing {
  /** The caller is one of the run's reviewers. */
  byConsensus: boolean;
  /** They are, and nobody else could confirm their ruling, so it stands without that. */
  unconfirmed: boolean;
}

/** Refuses a caller who may not rule on the run. */
export async function requireMayRule(
  ctx: ProjectContext,
  run: Row.Run,
): Promise<Pick<Standing, 'byConsensus'>> {
  const { db } = ctx;
  const byConsensus = (await runsWhere(db, [run.id], reviewedSql(ctx))).size > 0;
  if (!(await runsWhere(db, [run.id], mayRuleSql(ctx))).size) {
    // One message for every cause, since a blind caller may not learn the run's state.
    throw new Refusal(
      'conflict',
      byConsensus && !ctx.project.policy.consensus
        ? 'You reviewed this run, so someone else rules on it.'
        : 'This run is not awaiting a ruling from you. Someone may have just ruled on it.',
    );
  }
  return { byConsensus };
}

/** Takes or renews the caller's lease on a locked run. */
export async function leaseDispute(ctx: ProjectContext, run: Row.Run): Promise<Standing> {
  const { db, userId } = ctx;
  const { byConsensus } = await requireMayRule(ctx, run);
  if (run.rulingLeaseUserId !== userId && (run.rulingLeaseUntil?.getTime() ?? 0) > Date.now()) {
    throw new Refusal('conflict', 'Someone else is ruling on this run.');
  }
  await db.run.updateMany({
    where: { id: run.id },
    data: { rulingLeaseUserId: userId, rulingLeaseUntil: new Date(Date.now() + LEASE_MS) },
  });
  const alone = nobodyToConfirmSql(ctx.project, requireUser(ctx).id);
  return {
    byConsensus,
    unconfirmed: byConsensus && (await runsWhere(db, [run.id], alone)).size > 0,
  };
}
