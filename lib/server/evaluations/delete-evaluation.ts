import * as contracts from '@/lib/core/api/evaluations';
import { Refusal } from '@/lib/core/errors';
import { operation } from '../platform/operation';
import { findEvaluation } from './find-evaluation';

export const deleteEvaluation = operation(contracts.deleteEvaluation, async (ctx, input) => {
  const { id, jobId } = await findEvaluation(ctx, input.evaluation);
  if (
    await ctx.db.job.count({ where: { id: jobId ?? '', status: { in: ['queued', 'running'] } } })
  ) {
    throw new Refusal('conflict', 'This evaluation is running. Cancel it first.');
  }
  await ctx.db.evaluation.deleteMany({ where: { id } });
  await ctx.audit({ detail: { evaluation: id } });
  return { ok: true as const };
});
