import * as contracts from '@/lib/core/api/live';
import { LIVE_LABELS } from '../../labels/visibility';
import { operation } from '../../platform/operation';
import { cursorId, toPage } from '../../platform/paging';
import { caughtUp } from './catch-up';
import {
  findLiveRun,
  leaveIfLarge,
  LATEST_STEPS,
  readLiveSteps,
  SILENCE_MINUTES,
  WITH_RUN,
} from './live-run';
import { loadWarnings, toLiveRun } from './live-view';
import { watch, watchUnasked } from './watchers';

export const getLiveRun = operation(contracts.getLiveRun, async (ctx, input) => {
  await leaveIfLarge(ctx, input.id);
  const stored = await findLiveRun(ctx, input.id);
  const live = input.catchUp ? await caughtUp(stored) : stored;
  await watchUnasked(ctx, [live]);
  const view = toLiveRun(live, (await loadWarnings(ctx, [live])).get(live.id));
  const latest = Array.from({ length: LATEST_STEPS }, (_, back) => live.stepCount - back);
  const shown = [...latest, view.warning?.suspectStep ?? 0];
  await leaveIfLarge(ctx, input.id, shown);
  return { ...view, steps: await readLiveSteps(ctx.db, live, { number: { in: shown } }) };
});

export const listLiveRuns = operation(contracts.listLiveRuns, async (ctx, input) => {
  const rows = await ctx.db.liveRun.findMany({
    where: {
      projectId: ctx.project.id,
      closedBy: input.state === 'open' ? null : { not: null },
      id: { lt: cursorId(input.cursor) },
    },
    include: WITH_RUN,
    omit: LIVE_LABELS,
    orderBy: { id: 'desc' },
    take: input.limit + 1,
  });
  if (input.catchUp) {
    for (const [at, live] of rows.slice(0, input.limit).entries()) rows[at] = await caughtUp(live);
  }
  await watchUnasked(ctx, rows.slice(0, input.limit));
  const warnings = await loadWarnings(ctx, rows);
  const page = toPage(rows, input.limit, (live) => toLiveRun(live, warnings.get(live.id)));
  return { ...page, silenceMinutes: SILENCE_MINUTES };
});

export const watchLiveRuns = operation(contracts.watchLiveRuns, async (ctx, input) => {
  const runs = await ctx.db.liveRun.findMany({
    where: { projectId: ctx.project.id, sourceId: { in: input.ids } },
    select: { id: true },
  });
  await watch(ctx, runs, input.unblind);
  return { watched: runs.length };
});
