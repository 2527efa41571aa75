import { setImmediate as breathe } from 'node:timers/promises';
import { z } from 'zod';
import { evaluationOptionsSchema, predictionsFileSchema } from '@/lib/core/api/evaluations';
import { releaseCorpus } from '@/lib/eval/corpus/load';
import { evaluate } from '@/lib/eval/evaluation/evaluate';
import { db, json } from '../platform/db';
import { defineJob } from '../platform/jobs/define-job';
import { projectConstraints } from '../projects/current-constraints';
import { openRelease } from '../releases/stored-release';
import { storePredictions } from './predictions';
import { evaluateOptions, uploadedPredictions } from './settings';

export const evaluationJob = defineJob({
  kind: 'evaluation',
  input: z.object({ evaluation: z.string(), predictions: predictionsFileSchema.optional() }),
  async run(job, { evaluation: id, predictions }) {
    const row = await db().evaluation.findUniqueOrThrow({
      where: { id },
      include: { release: true },
    });
    if (row.report) return;
    job.progress(0, null, `Reading release ${row.release.name}`);
    const corpus = await releaseCorpus(openRelease(row.release));
    const uploaded = predictions && (await uploadedPredictions(predictions, corpus.runs));
    const { report, answers } = await evaluate(corpus, {
      predictions: uploaded?.predictions,
      ...evaluateOptions(evaluationOptionsSchema.parse(row.options)),
      constraints: (await projectConstraints(db(), row.projectId)).text,
      async onProgress({ stage, done, total }) {
        job.progress(done, total, `Scoring: ${stage}`);
        // Local methods never wait, which would leave no turn for saving progress or cancelling.
        await breathe();
        job.signal.throwIfAborted();
      },
    });
    report.warnings.push(...(uploaded?.warnings ?? []));
    job.progress(0, null, 'Storing predictions');
    await storePredictions(row, answers, job.signal);
    // The report comes last: it is what marks the evaluation as finished.
    await db().evaluation.update({ where: { id }, data: { report: json(report) } });
  },
});
