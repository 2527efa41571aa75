import * as contracts from '@/lib/core/api/live';
import { operation } from '../platform/operation';
import { findLiveRun, LATEST_STEPS, readLiveSteps } from './live-run';
import { toLiveRun } from './live-view';
import { hiddenWarnings } from './watchers';

export const getLiveRun = operation(contracts.getLiveRun, async (ctx, input) => {
  const live = await findLiveRun(ctx, input.id);
  const hidden = await hiddenWarnings(ctx, [live]);
  const view = toLiveRun(live, !hidden.has(live.id));
  const steps = await readLiveSteps(ctx.db, live, {
    OR: [
      { number: { gt: live.stepCount - LATEST_STEPS, lte: live.stepCount } },
      { number: view.warning?.suspectStep ?? 0 },
    ],
  });
  return { ...view, steps };
});
