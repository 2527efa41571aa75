import * as contracts from '@/lib/core/api/live';
import { operation } from '../platform/operation';
import { watch } from './watchers';

export const watchLiveRuns = operation(contracts.watchLiveRuns, async (ctx, input) => {
  const runs = await ctx.db.liveRun.findMany({
    where: { projectId: ctx.project.id, sourceId: { in: input.ids } },
    select: { id: true },
  });
  await watch(ctx, runs, input.unblind);
  return { watched: runs.length };
});
