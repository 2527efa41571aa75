import * as contracts from '@/lib/core/api/run-table';
import { Prisma } from '../platform/db';
import { operation } from '../platform/operation';
import { NO_RULING_LEASE } from '../rulings/may-rule';
import { changeRuns } from './change-runs';

export const excludeRuns = operation(contracts.excludeRuns, (ctx, { reason, ...scope }) => {
  const excluded = reason !== null;
  return changeRuns(ctx, scope, {
    action: contracts.excludeRuns.id,
    // A run that is already excluded keeps its own reason.
    where: Prisma.sql`(r."exclusionReason" IS NULL) = ${excluded}::boolean`,
    set: { exclusionReason: reason, ...NO_RULING_LEASE },
    detail: { excluded },
  });
});
