import * as contracts from '@/lib/core/api/projects';
import { settleRuns } from '../labels/settle-runs';
import { countHeldBack, HELD_BACK } from '../labels/visibility';
import { oldAndNew } from '../platform/audit';
import { json } from '../platform/db';
import { operation } from '../platform/operation';
import { planPolicy } from './plan-policy';

export const previewPolicy = operation(contracts.previewPolicy, async (ctx, input) => {
  const { policy, effect } = await planPolicy(ctx, input);
  return { policy, effect, heldBack: await countHeldBack(ctx) };
});

export const updatePolicy = operation(
  contracts.updatePolicy,
  async (ctx, input) => {
    const { db } = ctx;
    const { policy, changes, counts, runIds, effect } = await planPolicy(ctx, input);
    await db.project.update({ where: { id: ctx.project.id }, data: { policy: json(policy) } });
    await db.$executeRaw`
    UPDATE "Run" r SET "reviewsWanted" = c.wanted
    FROM unnest(${[...counts.keys()]}::int[], ${[...counts.values()]}::int[]) AS c(id, wanted)
    WHERE r.id = c.id`;
    await settleRuns(db, { ...ctx.project, policy }, runIds, { holdLabels: effect.holdsLabels });
    await ctx.audit({ detail: oldAndNew(ctx.project.policy, changes) });
    return { ...policy, effect, heldBack: await countHeldBack(ctx) };
  },
  { lock: 'alone' },
);

export const showHeldLabels = operation(
  contracts.showHeldLabels,
  async (ctx) => {
    const shown = await ctx.db.$queryRaw<{ id: number }[]>`
    UPDATE "Run" r SET "labelsShown" = true
    WHERE r."projectId" = ${ctx.project.id} AND ${HELD_BACK} RETURNING r.id`;
    // Settling a closed run whose labels are shown makes its reviews final.
    await settleRuns(
      ctx.db,
      ctx.project,
      shown.map(({ id }) => id),
    );
    await ctx.audit({ detail: { runs: shown.length } });
    return { shown: shown.length };
  },
  { lock: 'alone' },
);
