import type { Label } from '@/lib/core/labels/label';
import type { Prediction } from '@/lib/eval/answers';
import type { Answered } from '@/lib/eval/measures/sample';
import { db, json, type Row } from '../platform/db';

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
