import * as contracts from '@/lib/core/api/rulings';
import { Refusal } from '@/lib/core/errors';
import { operation } from '../platform/operation';
import { curateRun, lockClosedRun } from './curate-run';

export const setPrecedent = operation(
  contracts.setPrecedent,
  async (ctx, { run: digest, note }) => {
    const run = await lockClosedRun(ctx, digest);
    if (note === null) return curateRun(ctx, run, { precedentNote: null }, { pinned: false });
    if (run.state !== 'ruled') throw new Refusal('conflict', 'Only a ruling can be a precedent.');

    // Everyone is about to see the answer, so nobody's work on the run can stay blind.
    await ctx.db.assignment.updateMany({
      where: { runId: run.id, state: 'active' },
      data: { state: 'skipped' },
    });
    return curateRun(ctx, run, { precedentNote: note, everPinned: true }, { pinned: true });
  },
);
