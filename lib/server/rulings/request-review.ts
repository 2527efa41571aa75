import * as contracts from '@/lib/core/api/rulings';
import { Refusal } from '@/lib/core/errors';
import { settleRuns } from '../labels/settle-runs';
import { operation } from '../platform/operation';
import { lockRun } from '../runs/find-run';
import { leaseDispute, NO_RULING_LEASE } from './may-rule';

export const requestReview = operation(contracts.requestReview, async (ctx, input) => {
  const { db, project } = ctx;
  const run = await lockRun(ctx, input.run);
  await leaseDispute(ctx, run);

  const onRun = { none: { runId: run.id } };
  const stillBlind = await db.member.count({
    where: {
      projectId: project.id,
      roles: { equals: ['annotator'] },
      user: { reviews: onRun, exposures: onRun },
    },
  });
  if (stillBlind === 0 || run.everPinned || run.trustedLabel !== null) {
    throw new Refusal(
      'conflict',
      'Nobody is left who could review this run blind. That takes an annotator who has not seen it and is neither a lead nor an adjudicator.',
    );
  }

  const extras = await db.review.count({ where: { runId: run.id, kind: 'extra' } });
  await db.run.updateMany({
    where: { id: run.id },
    data: { extraWanted: extras + 1, ...NO_RULING_LEASE },
  });
  await settleRuns(db, project, [run.id]);
  await ctx.audit({ runId: run.id });
  return { ok: true as const };
});
