import * as contracts from '@/lib/core/api/live';
import { operation } from '../platform/operation';
import { cursorId, toPage } from '../platform/paging';
import { SILENCE_MINUTES, WITH_RUN } from './live-run';
import { toLiveRun } from './live-view';
import { hiddenWarnings } from './watchers';

export const listLiveRuns = operation(contracts.listLiveRuns, async (ctx, input) => {
  const rows = await ctx.db.liveRun.findMany({
    where: {
      projectId: ctx.project.id,
      closedBy: input.state === 'open' ? null : { not: null },
      id: { lt: cursorId(input.cursor) },
    },
    include: WITH_RUN,
    orderBy: { id: 'desc' },
    take: input.limit + 1,
  });
  const hidden = await hiddenWarnings(ctx, rows.slice(0, input.limit));
  const page = toPage(rows, input.limit, (live) => toLiveRun(live, !hidden.has(live.id)));
  return { ...page, silenceMinutes: SILENCE_MINUTES };
});
