import { randomUUID } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';
import { evaluationOptionsSchema, predictionsFileSchema } from '@/lib/core/api/evaluations';
import * as contracts from '@/lib/core/api/evaluations';
import { Refusal } from '@/lib/core/errors';
import { toCases } from '@/lib/eval/corpus/cases';
import { groupingFields } from '@/lib/eval/corpus/fields';
import { releaseCorpus } from '@/lib/eval/corpus/load';
import { checkEvaluation, evaluate } from '@/lib/eval/evaluation/evaluate';
import { estimatePromptTokens, planEvaluation } from '@/lib/eval/evaluation/plan';
import { db, json } from '../platform/db';
import { defineJob, enqueueJob } from '../platform/jobs/define-job';
import { operation } from '../platform/operation';
import { projectConstraints } from '../projects/current-constraints';
import { findRelease, openRelease } from '../releases/stored-release';
import { evaluateOptions } from './chosen-methods';
import { storePredictions } from './predictions';
import { uploadedPredictions } from './uploaded-predictions';

const filesSchema = z.object({
  predictions: predictionsFileSchema.optional(),
  predictionFiles: z.array(predictionsFileSchema).optional(),
});

function filesOf({ predictions, predictionFiles = [] }: z.infer<typeof filesSchema>) {
  return predictions ? [predictions, ...predictionFiles] : predictionFiles;
}

export const evaluationJob = defineJob({
  kind: 'evaluation',
  input: filesSchema.extend({ evaluation: z.string() }),
  async run(job, { evaluation: id, ...files }) {
    const row = await db().evaluation.findUniqueOrThrow({
      where: { id },
      include: { release: true },
    });
    if (row.report) return;
    job.progress(0, null, `Reading release ${row.release.name}`);
    const corpus = await releaseCorpus(openRelease(row.release));
    const { predictions, problems } = await uploadedPredictions(filesOf(files), corpus.runs);
    const options = evaluationOptionsSchema.parse(row.options);
    const { report, answers } = await evaluate(corpus, {
      ...(await evaluateOptions(db(), row.projectId, options, job.signal)),
      predictions,
      constraints: (await projectConstraints(db(), row.projectId)).text,
      async onProgress({ stage, done, total }) {
        job.progress(done, total, `Scoring: ${stage}`);
        // Local methods never wait, so the event loop needs this turn to save progress or cancel.
        await setImmediate();
        job.signal.throwIfAborted();
      },
    });
    report.warnings.push(...problems);
    job.progress(0, null, 'Storing predictions');
    await storePredictions(row, answers, job.signal);
    // The report comes last: it is what marks the evaluation as finished.
    await db().evaluation.update({ where: { id }, data: { report: json(report) } });
  },
});

export const listEvaluationFields = operation(
  contracts.listEvaluationFields,
  async (ctx, input) => {
    const { runs, taxonomies } = await releaseCorpus(
      openRelease(await findRelease(ctx, input.release)),
      { withText: false },
    );
    return { fields: groupingFields(toCases(runs, { taxonomies })) };
  },
);

export const estimateEvaluation = operation(contracts.estimateEvaluation, async (ctx, input) => {
  const release = openRelease(await findRelease(ctx, input.release));
  const options = await evaluateOptions(ctx.db, ctx.project.id, input);
  const { methods, withReference, withGrading } = options;
  if (!methods.some(({ needsModel }) => needsModel)) return { promptTokens: 0 };
  const plan = planEvaluation(await releaseCorpus(release), options);
  const tokens = methods.flatMap((method) => {
    const room = (method.own ?? options).model?.contextTokens;
    if (!room) return [];
    return Object.values(estimatePromptTokens(plan, [method], room, withReference, withGrading));
  });
  return { promptTokens: tokens.reduce((sum, each) => sum + each, 0) };
});

/** Reading the release is slow and no rule of the project bears on it, so this takes no lock. */
export const startEvaluation = operation(
  contracts.startEvaluation,
  async (ctx, input) => {
    const { db, userId } = ctx;
    const [id, projectId] = [randomUUID(), ctx.project.id];
    const release = await findRelease(ctx, input.release);
    const settings = await evaluateOptions(db, projectId, input);
    const corpus = await releaseCorpus(openRelease(release), { withText: false });
    const predictionFiles = filesOf(input);
    const { predictions, problems } = await uploadedPredictions(predictionFiles, corpus.runs);
    if (problems.length && !input.allowBadRows) {
      throw new Refusal('invalid', `Some rows cannot be used. ${problems[0]}`, { problems });
    }
    checkEvaluation(corpus, { ...settings, predictions });

    const methods = settings.methods.map((method) => method.name);
    const options = evaluationOptionsSchema.parse({ ...input, methods });
    const job = await enqueueJob(db, {
      kind: evaluationJob.kind,
      projectId,
      userId,
      input: { evaluation: id, predictionFiles },
      runHere: ctx.actor.kind === 'operator',
    });
    await db.evaluation.create({
      data: { id, projectId, releaseId: release.id, jobId: job.id, options },
    });
    await ctx.audit({ detail: { evaluation: id, release: release.name, ...options } });
    return { id, job };
  },
  { lock: 'none' },
);
