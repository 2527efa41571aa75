import * as contracts from '@/lib/core/api/reviews';
import type { SkipReason } from '@/lib/core/protocol/skip-reasons';
import { lockRun } from '../labels/find-run';
import { withRunNames } from '../labels/run-names';
import { settleRuns } from '../labels/settle-runs';
import { countBlindRuns, explainedSkips } from '../labels/visibility';
import { operation } from '../platform/operation';
import { cursorId, toPage } from '../platform/paging';
import { findAssignment } from './leases';

export const skipRun = operation(contracts.skipRun, async (ctx, input) => {
  const run = await lockRun(ctx, input.run);
  const { id } = await findAssignment(ctx, run.id);
  const skipNote = input.note?.trim() || null;
  const skipReason = input.reason ?? (skipNote && 'other');
  await ctx.db.assignment.updateMany({
    where: { id, state: { not: 'submitted' } },
    // Skipping a run again without a reason leaves the one that was given before.
    data: { state: 'skipped', ...(skipReason && { skipReason, skipNote }) },
  });
  await settleRuns(ctx.db, ctx.project, [run.id]);
  await ctx.audit({ runId: run.id });
  return { ok: true as const };
});

interface SkipRow {
  id: number;
  run: string;
  sourceId: string;
  reason: SkipReason;
  note: string | null;
  noteHidden: boolean;
}

export const listSkips = operation(contracts.listSkips, async (ctx, { cursor, limit }) => {
  const before = cursorId(cursor) ?? null;
  const rows = await ctx.db.$queryRaw<SkipRow[]>`
    SELECT * FROM ${explainedSkips(ctx)} s WHERE ${before}::int IS NULL OR id < ${before}
    ORDER BY id DESC LIMIT ${limit + 1}`;
  return {
    ...toPage(await withRunNames(ctx, rows, 'run'), limit, (row) => row),
    hiddenRuns: await countBlindRuns(ctx),
  };
});
