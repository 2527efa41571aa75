import * as contracts from '@/lib/core/api/evaluations';
import type { OutputOf } from '@/lib/core/api/routes';
import { labelSchema, type Label } from '@/lib/core/labels/label';
import type { Prediction } from '@/lib/eval/answers';
import type { Answered } from '@/lib/eval/measures/sample';
import { findRun } from '../labels/find-run';
import { withRunNames } from '../labels/run-names';
import { closedRuns, predictionsOf } from '../labels/visibility';
import { db, json, type Row } from '../platform/db';
import { operation } from '../platform/operation';
import { cursorId } from '../platform/paging';
import { findEvaluation } from './past-evaluations';

const BATCH = 1000;

function modelLabel(method: string, prediction: Prediction): Label {
  const { step, failureClass, taxonomy, actor, feedback, failure, findings = [] } = prediction;
  return {
    origin: 'model',
    source: method,
    verdict: step === null ? null : 'decisive',
    steps: step === null ? [] : [step],
    reason: failure?.message ?? feedback,
    failureClass,
    taxonomy,
    actor,
    findings,
  };
}

/** Replaces whatever an attempt that was cut short had stored. */
export async function storePredictions(
  { id: evaluationId, projectId }: Row.Evaluation,
  answers: Map<string, Answered[]>,
  signal: AbortSignal,
): Promise<void> {
  const runs = await db().run.findMany({
    where: { projectId },
    select: { id: true, digest: true },
  });
  const runIds = new Map(runs.map(({ digest, id }) => [digest, id]));
  await db().prediction.deleteMany({ where: { evaluationId } });
  for (const [method, items] of answers) {
    for (let at = 0; at < items.length; at += BATCH) {
      signal.throwIfAborted();
      const data = items.slice(at, at + BATCH).flatMap(({ run, truth, prediction }) => {
        const runId = runIds.get(run.id);
        if (runId === undefined) return [];
        const { step } = prediction;
        return {
          evaluationId,
          method,
          runId,
          step,
          confidence: step === null ? null : prediction.confidence,
          labelledStep: truth.kind === 'decisive' ? truth.step : null,
          label: json(modelLabel(method, prediction)),
        };
      });
      await db().prediction.createMany({ data });
    }
  }
}

export const getPredictions = operation(contracts.getPredictions, async (ctx, input) => {
  const evaluation = await findEvaluation(ctx, input.evaluation);
  const run = await findRun(ctx, input.run);
  const rows = await ctx.db.$queryRaw<Row.Prediction[]>`
    SELECT * FROM ${predictionsOf(ctx)} p
    WHERE "evaluationId" = ${evaluation.id} AND "runId" = ${run.id} ORDER BY method`;
  return { items: rows.map((row) => ({ ...row, label: labelSchema.parse(row.label) })) };
});

type Miss = OutputOf<typeof contracts.listMisses.route>['items'][number];

export const listMisses = operation(contracts.listMisses, async (ctx, input) => {
  const { id } = await findEvaluation(ctx, input.evaluation);
  const { method, agreed, limit } = input;
  const skip = cursorId(input.cursor) ?? 0;
  const rows = await ctx.db.$queryRaw<Miss[]>`
    SELECT p.method, p.step, p.confidence, p."labelledStep", r.digest AS run, r."sourceId",
      left(r.task, 200) AS task, r."stepCount", r.state = 'agreed' AS agreed
    FROM ${predictionsOf(ctx)} p JOIN ${closedRuns(ctx)} r ON r.id = p."runId"
    WHERE p."evaluationId" = ${id} AND p.method = ${method}
      AND p."labelledStep" IS NOT NULL AND p.step IS DISTINCT FROM p."labelledStep"
      AND (NOT ${agreed} OR r.state = 'agreed')
    ORDER BY p.confidence DESC NULLS LAST, r.id OFFSET ${skip} LIMIT ${limit + 1}`;
  return {
    items: await withRunNames(ctx, rows.slice(0, limit), 'run'),
    nextCursor: rows.length > limit ? String(skip + limit) : null,
  };
});
