import * as contracts from '@/lib/core/api/run-table';
import { Prisma } from '../platform/db';
import { operation } from '../platform/operation';
import { changeRuns, mayAskSql, stateIs } from './change-runs';

export const queueRuns = operation(contracts.queueRuns, (ctx, input) => {
  const { reviewers, includeSucceeded } = input;
  // Controls are treated as the failed runs around them are, or the queue would give them away.
  const wanted = Prisma.sql`(${includeSucceeded}::boolean OR r.outcome <> 'succeeded'
    OR r.purpose = 'control' OR r."reviewsWanted" > 0)`;
  return changeRuns(ctx, input, {
    action: contracts.queueRuns.id,
    skips: {
      excluded: stateIs('excluded'),
      calibration: Prisma.sql`r.purpose IN ('training', 'check')`,
      ruled: stateIs('ruled'),
      disputed: stateIs('disputed'),
      pinned: Prisma.sql`r."everPinned"`,
      succeeded: Prisma.sql`NOT ${wanted}`,
      enough_reviews: Prisma.sql`NOT ${mayAskSql(Prisma.sql`${reviewers}`)}`,
      same_count: Prisma.sql`r."reviewsWanted" = ${reviewers}`,
    },
    set: { reviewsWanted: reviewers },
    detail: { reviewers },
    was: Prisma.sql`jsonb_build_object('reviewers', r."reviewsWanted")`,
  });
});
