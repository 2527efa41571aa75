import * as contracts from '@/lib/core/api/rulings';
import { Refusal } from '@/lib/core/errors';
import { oldAndNew } from '../platform/audit';
import { operation } from '../platform/operation';
import { curateRun, lockClosedRun } from './curate-run';

export const setPrecedent = operation(
  contracts.setPrecedent,
  async (ctx, { run: digest, note }) => {
    const run = await lockClosedRun(ctx, digest);
    const detail = { pinned: note !== null, ...oldAndNew({ note: run.precedentNote }, { note }) };
    if (note === null) {
      const formerNote = run.precedentNote ?? run.formerNote;
      return curateRun(ctx, run, { precedentNote: null, formerNote }, detail);
    }
    if (run.state !== 'ruled') throw new Refusal('conflict', 'Only a ruling can be a precedent.');

    // Everyone is about to see the answer, so nobody's work on the run can stay blind.
    await ctx.db.assignment.updateMany({
      where: { runId: run.id, state: 'active' },
      data: { state: 'skipped' },
    });
    return curateRun(ctx, run, { precedentNote: note, everPinned: true }, detail);
  },
);
