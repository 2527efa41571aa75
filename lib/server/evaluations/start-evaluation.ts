import { randomUUID } from 'node:crypto';
import * as contracts from '@/lib/core/api/evaluations';
import { releaseCorpus } from '@/lib/eval/corpus/load';
import { estimatePromptTokens, planEvaluation } from '@/lib/eval/evaluation/plan';
import { METHODS } from '@/lib/eval/methods/registry';
import { modelSettings } from '@/lib/eval/model/settings';
import { enqueueJob } from '../platform/jobs/define-job';
import { operation } from '../platform/operation';
import { findRelease, openRelease, storedManifest } from '../releases/stored-release';
import { evaluationJob } from './evaluation-job';
import { evaluateOptions } from './settings';

export const listEvaluationMethods = operation(contracts.listEvaluationMethods, async () => ({
  model: modelSettings()?.name ?? null,
  items: METHODS.map(({ name, description, needsModel = false }) => ({
    name,
    description,
    needsModel,
  })),
}));

export const estimateEvaluation = operation(contracts.estimateEvaluation, async (ctx, input) => {
  const release = openRelease(await findRelease(ctx, input.release));
  const options = evaluateOptions(input);
  if (!options.model) return { promptTokens: 0 };
  const plan = planEvaluation(await releaseCorpus(release), options);
  const { methods, model, withReference } = options;
  const byMethod = estimatePromptTokens(plan, methods, model.contextTokens, withReference);
  return { promptTokens: Object.values(byMethod).reduce((sum, tokens) => sum + tokens, 0) };
});

export const startEvaluation = operation(contracts.startEvaluation, async (ctx, input) => {
  const { db, userId } = ctx;
  const release = await findRelease(ctx, input.release);
  const { name } = storedManifest(release);
  const methods = evaluateOptions(input).methods.map((method) => method.name);
  const options = contracts.evaluationOptionsSchema.parse({ ...input, methods });
  const [id, projectId] = [randomUUID(), ctx.project.id];
  const job = await enqueueJob(db, {
    kind: evaluationJob.kind,
    projectId,
    userId,
    input: { evaluation: id, predictions: input.predictions },
    runHere: ctx.actor.kind === 'operator',
  });
  await db.evaluation.create({
    data: { id, projectId, releaseId: release.id, jobId: job.id, options },
  });
  await ctx.audit({ detail: { evaluation: id, release: name, ...options } });
  return { id, job };
});
