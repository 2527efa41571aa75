import * as contracts from '@/lib/core/api/live';
import { Refusal } from '@/lib/core/errors';
import { sameData } from '@/lib/core/same-data';
import { finishFacts } from '@/lib/formats/pipeline/finish-run';
import { json } from '../platform/db';
import { operation } from '../platform/operation';
import { freeze } from './freeze';
import { ensureLiveRun, updateLiveRun } from './live-run';
import { replyTo } from './watchers';

export const openLiveRun = operation(contracts.openLiveRun, async (ctx, input) => {
  const opening = finishFacts(contracts.liveOpeningSchema.parse(input));
  let live = await ensureLiveRun(ctx, input.id);
  if (live.opening === null) {
    live = await updateLiveRun(ctx.db, live, { opening: json(opening) });
    // A trace needs no opening, so it may be frozen by the time its facts arrive.
    if (live.closedBy) live = await freeze(ctx.db, ctx.project, live, live.closedBy);
  } else if (!sameData(live.opening, opening)) {
    throw new Refusal(
      'conflict',
      `The run "${input.id}" was opened with other facts. Give each run its own id.`,
    );
  }
  await ctx.audit({ detail: { liveRun: live.id } });
  return replyTo(ctx, live, input.unblind);
});
