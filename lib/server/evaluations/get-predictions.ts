import * as contracts from '@/lib/core/api/evaluations';
import { labelSchema } from '@/lib/core/labels/label';
import { closedSql, runsWhere } from '../labels/visibility';
import { operation } from '../platform/operation';
import { findRun } from '../runs/find-run';
import { findEvaluation } from './find-evaluation';

export const getPredictions = operation(contracts.getPredictions, async (ctx, input) => {
  const evaluation = await findEvaluation(ctx, input.evaluation);
  const run = await findRun(ctx, input.run);
  const visible = await runsWhere(ctx.db, [run.id], closedSql(ctx));
  const rows = await ctx.db.prediction.findMany({
    where: { evaluationId: evaluation.id, runId: { in: [...visible] } },
    orderBy: { method: 'asc' },
  });
  return { items: rows.map((row) => ({ ...row, label: labelSchema.parse(row.label) })) };
});
