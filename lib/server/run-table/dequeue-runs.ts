import * as contracts from '@/lib/core/api/run-table';
import { Prisma } from '../platform/db';
import { operation } from '../platform/operation';
import { changeRuns, stateIs } from './change-runs';

export const dequeueRuns = operation(contracts.dequeueRuns, (ctx, input) =>
  changeRuns(ctx, input, {
    action: contracts.dequeueRuns.id,
    skips: {
      excluded: stateIs('excluded'),
      unqueued: stateIs('unqueued'),
      finished: Prisma.sql`r.state <> 'open'`,
    },
    set: { reviewsWanted: 0 },
    detail: { reviewers: 0 },
    was: Prisma.sql`jsonb_build_object('reviewers', r."reviewsWanted")`,
  }),
);
