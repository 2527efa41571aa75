import type { EmptyQueue } from '@/lib/core/api/reviews';
import * as contracts from '@/lib/core/api/reviews';
import { formatPercent, plural } from '@/lib/core/format';
import { countRows, exposedSql, OPEN_RUNS, ownReviews, RUNS } from '../labels/visibility';
import { requireUser, type ProjectContext } from '../platform/context';
import { Prisma } from '../platform/db';
import { operation } from '../platform/operation';
import { offerableSql } from './pick-run';
import { failedTraining, nextCalibrationRun } from './training';

/** Why the caller has nothing to review. It tells nothing of what anyone answered. */
export async function whyEmpty(ctx: ProjectContext): Promise<EmptyQueue> {
  const failed = await failedTraining(ctx);
  if (failed) {
    const mark = formatPercent(ctx.project.policy.passMark ?? 0);
    return {
      reason: 'not_passed',
      message: `You matched ${failed.correct} of ${plural(failed.total, 'training run')}, and the pass mark is ${mark}. Finish any that you skipped, or ask a lead for more.`,
    };
  }

  const projectId = ctx.project.id;
  const [facts] = await ctx.db.$queryRaw<
    Record<'runs' | 'queued' | 'skipped' | 'taken', boolean>[]
  >`
    SELECT EXISTS (SELECT 1 FROM ${RUNS} r WHERE "projectId" = ${projectId}) AS runs,
      EXISTS (SELECT 1 FROM ${RUNS} r WHERE "projectId" = ${projectId} AND "reviewsWanted" > 0) AS queued,
      EXISTS (SELECT 1 FROM "Assignment" a JOIN ${RUNS} r ON r.id = a."runId"
        WHERE a."projectId" = ${projectId} AND a."userId" = ${requireUser(ctx).id}
          AND a.state = 'skipped' AND r."openSlots" > 0 AND NOT ${exposedSql(ctx)}) AS skipped,
      EXISTS (SELECT 1 FROM ${OPEN_RUNS} r WHERE ${offerableSql(ctx)}) AS taken`;

  if (!facts?.runs) {
    return { reason: 'no_runs', message: 'This project has no runs yet. A lead can import some.' };
  }
  if (!facts.queued) {
    const message = 'No run is queued for review. A lead can queue runs or draw a batch.';
    return { reason: 'none_queued', message };
  }
  if (facts.skipped) {
    const message = 'Only runs that you skipped are left. You can take them up under My reviews.';
    return { reason: 'skipped', message };
  }
  if (facts.taken) {
    const message = 'Others hold the remaining runs. One comes back if it is skipped or times out.';
    return { reason: 'taken', message };
  }
  return {
    reason: 'finished',
    message:
      'You have reviewed every run that is open to you. The rest need someone else, or are done.',
  };
}

export const getQueue = operation(contracts.getQueue, async (ctx) => {
  const { db } = ctx;
  const mine = { projectId: ctx.project.id, userId: requireUser(ctx).id };
  const [open] = await db.$queryRaw<{ count: number }[]>`
    SELECT count(*)::int FROM ${RUNS} r WHERE ${offerableSql(ctx)} AND (
      r."openSlots" > 0 OR (r.purpose = 'training' AND r."exclusionReason" IS NULL)
      OR r.id = ANY(ARRAY(SELECT "runId" FROM "Assignment" WHERE "projectId" = ${mine.projectId}
        AND state = 'active' AND kind <> 'calibration' AND "leaseUntil" < now())))`;
  const barred = !(await nextCalibrationRun(ctx, 'training')) && (await failedTraining(ctx));
  const available = barred ? 0 : (open?.count ?? 0);
  const inProgress = (await db.assignment.count({ where: { ...mine, state: 'active' } })) > 0;
  return {
    available,
    inProgress,
    reviewed: await countRows(db, ownReviews(ctx), Prisma.sql`"projectId" = ${mine.projectId}`),
    empty: available || inProgress ? null : await whyEmpty(ctx),
  };
});
