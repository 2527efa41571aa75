import * as contracts from '@/lib/core/api/run-table';
import { Prisma } from '../platform/db';
import { operation } from '../platform/operation';
import { changeRuns } from './change-runs';

export const dequeueRuns = operation(contracts.dequeueRuns, (ctx, input) =>
  changeRuns(ctx, input, {
    action: contracts.dequeueRuns.id,
    where: Prisma.sql`r.state = 'open'`,
    set: { reviewsWanted: 0 },
  }),
);
