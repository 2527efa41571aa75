import * as contracts from '@/lib/core/api/reviews';
import { Refusal } from '@/lib/core/errors';
import { sameData } from '@/lib/core/same-data';
import { json } from '../platform/db';
import { operation } from '../platform/operation';
import { lockRun } from '../runs/find-run';
import { findAssignment, leaseEnd, takeLease } from './leases';

export const saveDraft = operation(contracts.saveDraft, async (ctx, input) => {
  const run = await lockRun(ctx, input.run);
  const held = await findAssignment(ctx, run.id);
  const draft = sameData(input.draft, held.draft) ? undefined : input.draft;
  if (draft && (input.baseVersion ?? held.draftVersion) !== held.draftVersion) {
    throw new Refusal('conflict', 'This draft was changed somewhere else.', {
      draft: held.draft,
      version: held.draftVersion,
    });
  }

  const leaseLost = held.state === 'expired' && !(await takeLease(ctx, run));
  const version = held.draftVersion + (draft ? 1 : 0);
  await ctx.db.assignment.updateMany({
    where: { id: held.id },
    data: {
      draft: draft && json(draft),
      draftVersion: version,
      activeMs: Math.max(held.activeMs, input.activeMs),
      leaseUntil: leaseEnd(ctx),
    },
  });
  await ctx.audit({ runId: run.id });
  return { version, leaseLost };
});
