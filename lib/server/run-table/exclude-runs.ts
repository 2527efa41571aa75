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
    skips: excluded
      ? { excluded: Prisma.sql`r."exclusionReason" IS NOT NULL` }
      : { not_excluded: Prisma.sql`r."exclusionReason" IS NULL` },
    set: { exclusionReason: reason, ...NO_RULING_LEASE },
    detail: { excluded, reason },
    was: excluded ? undefined : Prisma.sql`jsonb_build_object('reason', r."exclusionReason")`,
  });
});
