import * as contracts from '@/lib/core/api/run-table';
import { closedSql } from '../labels/visibility';
import { Prisma } from '../platform/db';
import { operation } from '../platform/operation';
import { changeRuns } from './change-runs';

export const spotCheckRuns = operation(contracts.spotCheckRuns, (ctx, input) =>
  changeRuns(ctx, input, {
    action: contracts.spotCheckRuns.id,
    where: Prisma.sql`r.state IN ('agreed', 'single') AND ${closedSql(ctx)}`,
    set: { referral: 'spot_check', extraWanted: 0 },
  }),
);
