import * as contracts from '@/lib/core/api/run-table';
import { Prisma } from '../platform/db';
import { operation } from '../platform/operation';
import { changeRuns, mayAskSql } from './change-runs';

export const queueRuns = operation(contracts.queueRuns, (ctx, input) => {
  const { reviewers, includeSucceeded } = input;
  // Controls are treated as the failed runs around them are, or the queue would give them away.
  const wanted = Prisma.sql`(${includeSucceeded}::boolean OR r.outcome <> 'succeeded'
    OR r.purpose = 'control' OR r."reviewsWanted" > 0)`;
  return changeRuns(ctx, input, {
    action: contracts.queueRuns.id,
    where: Prisma.sql`${wanted} AND ${mayAskSql(Prisma.sql`${reviewers}`)}
      AND r."reviewsWanted" <> ${reviewers}`,
    set: { reviewsWanted: reviewers },
    detail: { reviewers },
  });
});
