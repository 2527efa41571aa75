import { text } from 'node:stream/consumers';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { loadCorpus } from '@/lib/eval/corpus/load';
import { evaluate } from '@/lib/eval/evaluation/evaluate';
import { findMethod } from '@/lib/eval/methods/registry';
import { mockModel } from '@/test/support/mock-model';
import { scratchFolder } from '@/test/support/release-input';
import {
  decisive,
  plainSteps,
  seedMember,
  seedProject,
  seedReview,
  seedRun,
} from '@/test/support/seed';
import { createEndpoint } from '../diagnosis/endpoints';
import { settleRuns } from '../labels/settle-runs';
import { OPERATOR } from '../platform/context';
import { db, transaction } from '../platform/db';
import { lockAlone } from '../platform/project-lock';
import { cancelJob } from '../projects';
import { cutRelease, unblindRelease } from '../releases';
import { writeReleaseToFolder } from '../releases/cut-release';
import { reopenRun } from '../rulings';
import { runJobNow } from '../serve/jobs';
import * as evaluations from '.';
import { evaluationJob } from './start-evaluation';

afterEach(() => void vi.unstubAllEnvs());

/** A release of three agreed runs of five steps, decisive at steps 2, 3 and 5. */
async function released() {
  const project = await seedProject();
  const annotators = [
    await seedMember(project, 'annotator'),
    await seedMember(project, 'annotator'),
  ];
  const runs = [];
  for (const step of [2, 3, 5]) {
    const run = await seedRun(project, {
      sourceId: `at-${step}`,
      task: `Task ${step}`,
      agent: step === 2 ? 'first' : 'second',
      steps: plainSteps(5),
    });
    for (const annotator of annotators) await seedReview(project, run, annotator, decisive(step));
    runs.push(run);
  }
  const release = await cutRelease(OPERATOR, { project: project.slug, name: 'v1' });
  await runJobNow(release.job.id);
  const request = { project: project.slug, release: 'v1' };
  async function score(methods: string[], more = {}) {
    const { id, job } = await evaluations.startEvaluation(OPERATOR, {
      ...request,
      methods,
      ...more,
    });
    return { at: { project: project.slug, evaluation: id }, job: await runJobNow(job.id) };
  }
  return { project, annotators, runs, release, request, score };
}

describe('an evaluation in the app', () => {
  it("starts without the project's lock, so that reading a release holds nobody up", async () => {
    const { project, request } = await released();
    const { id } = await transaction(async (tx) => {
      await lockAlone({ db: tx, project });
      return evaluations.startEvaluation(OPERATOR, { ...request, methods: ['last-step'] });
    });
    expect(await db().evaluation.count({ where: { id } })).toBe(1);
  });

  it('gives the report that the command gives on the same release', async () => {
    const { release, score } = await released();
    const { at } = await score(['last-step', 'trained']);
    const folder = await scratchFolder();
    await writeReleaseToFolder(release.id, folder);
    const methods = ['last-step', 'trained'].map(findMethod);
    const { corpus } = await loadCorpus([folder]);
    const { report } = await evaluate(corpus, { seed: 0, methods, time: true });
    // Times are all that may differ.
    const time = expect.any(Number) as number;
    for (const { cost } of Object.values(report.methods)) {
      Object.assign(cost!.seconds, { value: time, low: time, high: time });
    }
    expect((await evaluations.getEvaluation(OPERATOR, at)).report).toEqual(report);
    expect(report.humanAgreement.exact).toMatchObject({ value: 1, n: 3 });
    const file = await evaluations.downloadEvaluation(OPERATOR, { ...at, format: 'csv' });
    expect(await text(file.body)).toContain(report.release?.digest);
  });

  it('stores model labels that are no reviews, and lists misses for a spot check', async () => {
    const { project, runs, score } = await released();
    const { at } = await score(['last-step']);
    const misses = async (agreed: boolean) =>
      (await evaluations.listMisses(OPERATOR, { ...at, method: 'last-step', agreed })).items.map(
        (miss) => [miss.step, miss.labelledStep],
      );
    expect(await misses(true)).toEqual([
      [5, 2],
      [5, 3],
    ]);
    await reopenRun(OPERATOR, { project: project.slug, run: runs[0]!.digest });
    expect([await misses(true), (await misses(false)).length]).toEqual([[[5, 3]], 2]);
    const { items } = await evaluations.getPredictions(OPERATOR, { ...at, run: runs[1]!.digest });
    expect(items[0]?.label).toMatchObject({ origin: 'model', source: 'last-step', steps: [5] });
    expect(await db().review.count({ where: { runId: { in: runs.map((run) => run.id) } } })).toBe(
      6,
    );
  });

  it("scores a lead's predictions file, and names the rows that it cannot use", async () => {
    const { score } = await released();
    const scoreText = (text: string) =>
      score(['random'], { predictions: { name: 'mine.csv', text } });
    const { at } = await scoreText('run,step\nat-2,2\nat-3,9\n');
    const { report } = await evaluations.getEvaluation(OPERATOR, at);
    expect(report?.methods['mine.csv']).toMatchObject({ hits: 1, missing: 2 });
    expect(report?.warnings.join()).toMatch(/mine\.csv.*line 3.*out of range/);
    await expect(scoreText('hello')).rejects.toThrow(/^Cannot read the predictions in mine\.csv/);
  });

  it("counts each file's steps from its own base, and refuses bad rows before it starts", async () => {
    const { project, score } = await released();
    const zero = { name: 'zero', text: 'run,step\nat-2,1\nat-3,0\n' };
    const one = { name: 'one', text: 'run,step\nat-2,2\nat-3,3\n' };
    await expect(
      score(['random'], { predictionFiles: [zero, one], allowBadRows: false }),
    ).rejects.toMatchObject({
      details: { problems: [expect.stringMatching(/^zero.*line 3.*tick "Steps count from 0"\.$/)] },
    });
    for (const [wrong, message] of [
      [{ predictionFiles: [one, one] }, /called one/],
      [{ baseline: 'nobody' }, /baseline "nobody"/],
      [{ by: ['nothing'] }, /field "nothing"/],
    ] as const) {
      await expect(score(['random'], wrong)).rejects.toThrow(message);
    }
    expect(await db().evaluation.count({ where: { projectId: project.id } })).toBe(0);

    const predictionFiles = [{ ...zero, stepBase: 0 }, one];
    const { at } = await score(['random'], {
      predictionFiles,
      allowBadRows: false,
      baseline: 'one',
    });
    expect((await evaluations.getEvaluation(OPERATOR, at)).report).toMatchObject({
      methods: { zero: { hits: 1, missing: 1 }, one: { hits: 2 } },
      baseline: { name: 'one' },
    });
  });

  it('scores apart each method in the output of diagnose', async () => {
    const rows = [2, 4].map((step) => JSON.stringify({ run: 'at-2', method: `m${step}`, step }));
    const predictions = { name: 'mine', text: rows.join('\n') };
    const { at } = await (await released()).score(['random'], { predictions });
    expect((await evaluations.getEvaluation(OPERATOR, at)).report?.methods).toMatchObject({
      'mine.m2': { hits: 1 },
      'mine.m4': { hits: 0 },
    });
    const { items } = await evaluations.listEvaluations(OPERATOR, at);
    // With random, and position-prior, which is always scored.
    expect(items).toMatchObject([{ methodsScored: 4 }]);
  });

  it('offers the fields that split the release, and takes the options of the command', async () => {
    const { request, score } = await released();
    const { fields } = await evaluations.listEvaluationFields(OPERATOR, request);
    expect([fields.includes('agent'), fields.includes('source')]).toEqual([true, false]);
    const options = { by: ['agent'], ablations: ['size'], seeds: 2, folds: 3, shuffleLabels: true };
    const { at } = await score(['last-step'], options);
    const { report } = await evaluations.getEvaluation(OPERATOR, at);
    expect(report?.methods['last-step']?.byField.agent).toHaveLength(2);
    expect(report).toMatchObject({ shuffledLabels: true });
    expect(report?.ablations[0]?.overSeeds?.seeds).toEqual([0, 1]);
  });

  it("scores a project's judge on its own endpoint, with its instructions", async () => {
    const { project, request, score } = await released();
    vi.stubEnv('FAULTLINE_MODEL_URL', '');
    const mock = await mockModel(() => ({ json: {} }));
    const { id: endpoint } = await createEndpoint(OPERATOR, { name: 'Own', url: mock.url });
    const judge = { name: 'ours', endpoint, model: 'own-model', instructions: 'Mind the gap.' };
    await db().judge.create({ data: { ...judge, projectId: project.id, withGrading: false } });
    const { items } = await evaluations.listEvaluationMethods(OPERATOR, request);
    expect(items[0]).toMatchObject({ name: 'ours', model: 'own-model' });
    const estimate = await evaluations.estimateEvaluation(OPERATOR, {
      ...request,
      methods: ['ours'],
    });
    expect([estimate.promptTokens > 0, mock.requests]).toEqual([true, []]);

    const { report } = await evaluations.getEvaluation(OPERATOR, (await score(['ours'])).at);
    expect(report).toMatchObject({ model: 'own-model', methods: { ours: { n: 3 } } });
    expect(JSON.stringify(mock.requests)).toContain('Mind the gap.');
  });

  it('tells annotators nothing, nor a lead who could review a run again', async () => {
    const { project, annotators, runs, request, score } = await released();
    const { at } = await score(['last-step']);
    const onRun = { ...at, run: runs[0]!.digest };
    await expect(evaluations.getPredictions(annotators[0]!, onRun)).rejects.toMatchObject({
      code: 'forbidden',
    });

    const lead = await seedMember(project, 'lead', 'annotator');
    expect((await evaluations.getEvaluation(lead, at)).report).not.toBeNull();
    await db().run.update({
      where: { id: runs[0]!.id },
      data: { reviewsWanted: 3, closedAt: null },
    });
    await settleRuns(db(), project, [runs[0]!.id]);
    expect(await evaluations.getEvaluation(lead, at)).toMatchObject({ blind: true, report: null });
    expect((await evaluations.listEvaluations(lead, at)).items[0]?.best).toBeNull();
    expect((await evaluations.getPredictions(lead, onRun)).items).toEqual([]);
    const { items } = await evaluations.listMisses(lead, { ...at, method: 'last-step' });
    expect(items.map((miss) => miss.sourceId)).toEqual(['at-3']);
    await expect(evaluations.downloadEvaluation(lead, at)).rejects.toThrow(/hidden from you/);

    await unblindRelease(lead, { ...request, unblind: true });
    expect((await evaluations.getEvaluation(lead, at)).report).not.toBeNull();
  });

  it('is not found from another project, and can be deleted from its own', async () => {
    const { at } = await (await released()).score(['random']);
    const other = { ...at, project: (await seedProject()).slug };
    await expect(evaluations.getEvaluation(OPERATOR, other)).rejects.toMatchObject({
      code: 'not_found',
    });
    await evaluations.deleteEvaluation(OPERATOR, at);
    expect(await db().prediction.count({ where: { evaluationId: at.evaluation } })).toBe(0);
  });

  it('stores each prediction once when its job runs again', async () => {
    const { at, job } = await (await released()).score(['random']);
    await db().$executeRaw`UPDATE "Evaluation" SET report = NULL WHERE id = ${at.evaluation}`;
    await evaluationJob.run(
      { ...job, attempt: 2, progress: () => {}, signal: new AbortController().signal },
      at,
    );
    expect(await db().prediction.count({ where: { evaluationId: at.evaluation } })).toBe(6);
  });

  it("judges only with the operator's endpoint, within both budgets, and never shows the key", async () => {
    const { request, score } = await released();
    const methods = ['judge-all-at-once'];
    vi.stubEnv('FAULTLINE_MODEL_URL', '');
    await expect(score(methods)).rejects.toThrow(/needs a model endpoint/);

    const key = 'operator-key-0123456789';
    const mock = await mockModel(() => ({ json: { step: 2, reason: `Saw ${key}` } }));
    vi.stubEnv('FAULTLINE_MODEL_URL', mock.url);
    vi.stubEnv('FAULTLINE_MODEL_NAME', 'mock');
    vi.stubEnv('FAULTLINE_MODEL_KEY', key);
    vi.stubEnv('FAULTLINE_MODEL_BUDGET', '50');
    expect(
      (await evaluations.estimateEvaluation(OPERATOR, { ...request, methods })).promptTokens,
    ).toBeGreaterThan(1000);
    const capped = await score([...methods, 'last-step'], { budgetTokens: 1e9 });
    expect((await evaluations.getEvaluation(OPERATOR, capped.at)).report).toMatchObject({
      failed: [{ name: methods[0], reason: expect.stringMatching(/budget of 50 tokens/) }],
      methods: { 'last-step': { hits: 1 } },
    });
    expect(mock.requests).toHaveLength(0);

    vi.stubEnv('FAULTLINE_MODEL_BUDGET', '');
    const { at } = await score(methods);
    const view = await evaluations.getEvaluation(OPERATOR, at);
    expect(view.report?.methods['judge-all-at-once']?.hits).toBe(1);
    const stored = JSON.stringify([view, await db().prediction.findMany()]);
    expect([stored.includes(key), stored.includes(mock.url)]).toEqual([false, false]);
  });

  it('can be cancelled while the model hangs', async () => {
    const { request } = await released();
    const mock = await mockModel(() => ({ hang: 'at-once' }));
    vi.stubEnv('FAULTLINE_MODEL_URL', mock.url);
    vi.stubEnv('FAULTLINE_MODEL_NAME', 'hanging');
    const methods = ['judge-all-at-once'];
    const { job } = await evaluations.startEvaluation(OPERATOR, { ...request, methods });
    const running = runJobNow(job.id);
    await vi.waitFor(() => expect(mock.requests).not.toEqual([]), 20_000);
    await cancelJob(OPERATOR, { project: request.project, job: job.id });
    expect((await running).status).toBe('cancelled');
    await Promise.all(mock.requests.map(({ closed }) => closed));
  });
});
