import * as contracts from '@/lib/core/api/live';
import { Refusal } from '@/lib/core/errors';
import { sameData } from '@/lib/core/same-data';
import { json } from '../platform/db';
import { operation } from '../platform/operation';
import { freeze } from './freeze';
import { lockLiveRun, updateLiveRun } from './live-run';
import { factsOf } from './live-view';
import { replyTo } from './watchers';

export const closeLiveRun = operation(contracts.closeLiveRun, async (ctx, input) => {
  let live = await lockLiveRun(ctx, input.id);
  const earlier = contracts.liveEndingSchema.safeParse(live.ending).data;
  const ending = { ...earlier, ...contracts.liveEndingSchema.parse(input) };

  // A later close may add to an earlier one, as when a grader gives its verdict afterwards.
  const stated = new Map<string, unknown>(Object.entries(earlier ?? {}));
  if (factsOf(live).outcome === 'unknown') stated.delete('outcome');
  for (const [field, value] of Object.entries(ending)) {
    if (!stated.has(field) || stated.get(field) === value) continue;
    throw new Refusal('conflict', `The run "${input.id}" was closed with another ${field}.`);
  }

  if (live.closedBy !== 'harness' || !sameData(earlier, ending)) {
    live = await updateLiveRun(ctx.db, live, { ending: json(ending) });
    live = await freeze(ctx.db, ctx.project, live, 'harness');
  }
  await ctx.audit({ runId: live.runId ?? undefined, detail: { liveRun: live.id } });
  return replyTo(ctx, live, input.unblind);
});
