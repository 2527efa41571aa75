import * as contracts from '@/lib/core/api/reviews';
import { requireUser } from '../platform/context';
import { operation } from '../platform/operation';
import { offerableSql } from './eligibility';
import { whyEmpty } from './empty-queue';
import { failedTraining, nextCalibrationRun } from './training';

export const getQueue = operation(contracts.getQueue, async (ctx) => {
  const { db } = ctx;
  const mine = { projectId: ctx.project.id, userId: requireUser(ctx).id };
  const [open] = await db.$queryRaw<{ count: number }[]>`
    SELECT count(*)::int FROM "Run" r WHERE ${offerableSql(ctx)} AND (
      r."openSlots" > 0 OR (r.purpose = 'training' AND r."exclusionReason" IS NULL)
      OR r.id = ANY(ARRAY(SELECT "runId" FROM "Assignment" WHERE "projectId" = ${mine.projectId}
        AND state = 'active' AND kind <> 'calibration' AND "leaseUntil" < now())))`;
  const barred = !(await nextCalibrationRun(ctx, 'training')) && (await failedTraining(ctx));
  const available = barred ? 0 : (open?.count ?? 0);
  const inProgress = (await db.assignment.count({ where: { ...mine, state: 'active' } })) > 0;
  return {
    available,
    inProgress,
    reviewed: await db.review.count({ where: mine }),
    empty: available || inProgress ? null : await whyEmpty(ctx),
  };
});
