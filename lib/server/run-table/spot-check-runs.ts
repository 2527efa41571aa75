import * as contracts from '@/lib/core/api/run-table';
import { closedSql } from '../labels/visibility';
import { Prisma } from '../platform/db';
import { operation } from '../platform/operation';
import { changeRuns, stateIs } from './change-runs';

export const spotCheckRuns = operation(contracts.spotCheckRuns, (ctx, input) =>
  changeRuns(ctx, input, {
    action: contracts.spotCheckRuns.id,
    skips: {
      excluded: stateIs('excluded'),
      ruled: stateIs('ruled'),
      disputed: stateIs('disputed'),
      unqueued: stateIs('unqueued'),
      unfinished: Prisma.sql`NOT (${stateIs('agreed', 'single')} AND ${closedSql(ctx)})`,
    },
    set: { referral: 'spot_check', extraWanted: 0 },
  }),
);
