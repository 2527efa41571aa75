import { execFileSync } from 'node:child_process';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { carryOn } from '@/examples/replay/warehouse.mjs';
import { testFolder } from '@/test/support/scratch';
import { loadCorpus } from '../corpus/load';
import { readPredictions } from '../predictions/read';
import type { Reply } from './command';
import type { Count } from './experiment';
import { testLabels } from './labels';
import { openOutcomes, tallyOf } from './outcomes-file';
import { oneSentence, repairRuns } from './repair';
import { runAll } from './run-all';
import { searchSteps } from './search';
import { asDecided, requestOf, type Rerun } from './starts';
import { releasedReplays, toSubjects } from './subjects';

const RELEASE = 'test/released/v1/release';
const OPTIONS = { attempts: 10, seed: 0, candidates: 3, predictions: {} };
const ORIGIN = { round: 'r', data: 'd' };

async function example() {
  const folder = testFolder();
  execFileSync(process.execPath, ['examples/replay/make-runs.mjs', folder]);
  const { corpus } = await loadCorpus([path.join(folder, 'runs.jsonl')]);
  const { predictions } = await readPredictions(path.join(folder, 'checker.jsonl'), corpus.runs);
  const planted = (id: string) => corpus.runs.find((run) => run.id === id)?.metadata?.plantedStep;
  return { subjects: toSubjects(corpus), checker: predictions, planted };
}

const byAgent: Count = (reruns) => ({
  succeeded: reruns.filter((rerun) => carryOn(requestOf(rerun)) === 'succeeded').length,
  reruns: reruns.length,
});

async function released() {
  const { corpus } = await loadCorpus([RELEASE]);
  return toSubjects(corpus, (await releasedReplays(RELEASE)).ids);
}

test('replay confirms each true step of the example, and no wrong one', async () => {
  const { subjects, planted } = await example();
  const { labels } = testLabels(subjects, OPTIONS).summarise(byAgent).figures;
  const isTrue = labels.map(({ run, step }) => step === planted(run));
  expect([labels.length, isTrue.filter(Boolean).length]).toEqual([12, 8]);
  expect(labels.map(({ verdict }) => verdict === 'confirmed')).toEqual(isTrue);
  // Without its control, a harmless step before the fault would pass.
  expect(labels.some(({ corrected }, at) => !isTrue[at] && corrected.succeeded > 5)).toBe(true);
});

test('a search finds the planted step, under wrong labels and in disputes too', async () => {
  const { subjects, planted } = await example();
  const { search } = searchSteps(subjects, { ...OPTIONS, attempts: 15 }).summarise(byAgent).figures;
  expect(search).toHaveLength(14);
  expect(search.map(({ step }) => step)).toEqual(search.map(({ run }) => planted(run)));
});

test('an outcome says where its correction was masked, so that a project can place it', async () => {
  const [subject] = (await example()).subjects;
  const label = subject!.label!;
  const review = { ...label, correction: { ...label.correction!, text: 'Use ███ here' } };
  const { reruns } = searchSteps([{ ...subject!, opinions: [review] }], {
    ...OPTIONS,
    attempts: 1,
  });
  const outcomes = openOutcomes(path.join(testFolder(), 'outcomes.jsonl'), ORIGIN);
  const corrections = reruns.filter(({ replay }) => replay);
  for (const rerun of corrections) outcomes.add(rerun, { outcome: 'failed' });
  expect(corrections.map(outcomes.rowOf)).toMatchObject([
    { arm: 'corrected', masked: '4-7' },
    { arm: 'control', masked: '4-7' },
  ]);
});

test("a search tries the top of a method's ranking", async () => {
  const [subject] = (await example()).subjects;
  const answer = { step: 3, confidence: 1, ranking: [3, 5, 7] };
  const predictions = { ranker: new Map([[subject!.run.id, answer]]) };
  const unlabelled = { ...subject!, label: undefined, opinions: [] };
  const { reruns } = searchSteps([unlabelled], {
    ...OPTIONS,
    attempts: 1,
    candidates: 2,
    predictions,
  });
  const given = reruns
    .map(requestOf)
    .map(({ arm, step, steps }) => `${arm} ${step} ${steps.length}`);
  expect(given).toEqual(['search 3 2', 'control 3 3', 'search 5 4', 'control 5 5']);
});

test('an abstention repairs nothing, and an error is left out', async () => {
  const { subjects, checker } = await example();
  const experiment = repairRuns(subjects, { ...OPTIONS, predictions: { checker } });
  const always: Count = ({ length }) => ({ succeeded: length, reruns: length });
  const { methods, comparisons } = experiment.summarise(always).figures.repair;
  expect(methods).toMatchObject([{ abstained: 5, withFeedback: 9, repaired: { value: 9 / 14 } }]);
  // Five tasks differ, all one way, and there are two comparisons.
  expect(comparisons[0]).toMatchObject({
    against: 'restart',
    difference: { value: -5 / 14 },
    p: expect.closeTo(2 * 2 * 0.5 ** 5, 9),
  });

  const lost = experiment.reruns.find(({ arm }) => arm === 'repair')?.run;
  const erring: Count = (reruns) => always(reruns.filter(({ run }) => run !== lost));
  const [method] = experiment.summarise(erring).figures.repair.methods;
  expect(method?.repaired).toMatchObject({ value: 8 / 13, n: 13 });

  const stepsOf = (arm: string) =>
    experiment.reruns.filter((r) => r.arm === arm).map((r) => r.step);
  expect(new Set(stepsOf('restart'))).toEqual(new Set([2]));
  expect(new Set(stepsOf('random'))).toEqual(new Set([2, 4, 6, 8, 10, 12, 14]));
  expect(oneSentence(' Use 3.5 kg.\nThe answer is 7.')).toBe('Use 3.5 kg.');
});

test('the command reads the released line, and nothing that gives the answer away', async () => {
  const subjects = await released();
  const lines = readFileSync(`${RELEASE}/exports/replay.jsonl`, 'utf8').trim().split('\n');
  const { reruns } = testLabels(subjects, { attempts: 1, seed: 0 });
  const corrected = reruns.filter(({ arm }) => arm === 'corrected').map(requestOf);
  const added = { arm: 'corrected', attempt: 1, seed: expect.any(Number) };
  expect(corrected).toEqual(lines.map((line) => ({ ...JSON.parse(line), ...added })));

  for (const { run } of subjects) run.reference = 'a secret';
  const predictions = { none: new Map() };
  const others = [searchSteps, repairRuns].flatMap(
    (plan): Rerun[] => plan(subjects, { ...OPTIONS, predictions }).reruns,
  );
  for (const rerun of [...reruns, ...others]) {
    const request = requestOf(rerun);
    const kept = ['corrected', 'control'].includes(rerun.arm) ? rerun.step : rerun.step - 1;
    expect(request.steps).toHaveLength(kept);
    expect(JSON.stringify(request)).not.toMatch(/a secret|"(labels|reason|shouldHave|grading)"/);
  }
  expect(new Set(others.map(({ seed }) => seed)).size).toBe(others.length);
});

test('a kept step loses the results that it holds, so that its call is made again', () => {
  const call = { type: 'tool_call', name: 'ls', arguments: '' } as const;
  const result = { type: 'tool_result', text: 'a' } as const;
  const step = { number: 1, sourceRef: '', actor: 'a', role: 'agent', error: false } as const;
  expect(asDecided({ ...step, parts: [call, result] }).parts).toEqual([call]);
  expect(asDecided({ ...step, parts: [result] }).parts).toEqual([result]);
});

test('a replay carries on after a torn line, and tries only errors again', async () => {
  const file = path.join(testFolder(), 'outcomes.jsonl');
  const { reruns } = testLabels(await released(), { attempts: 2, seed: 0 });
  const flaky = async (rerun: Rerun): Promise<Reply> =>
    rerun === reruns[0] ? { outcome: 'error', error: 'Oops' } : { outcome: 'failed' };
  await runAll(reruns.slice(0, -1), openOutcomes(file, ORIGIN), flaky, { concurrency: 2 });
  appendFileSync(file, '{"run":"0d');

  const asked: Rerun[] = [];
  const steady = async (rerun: Rerun): Promise<Reply> => (
    asked.push(rerun),
    { outcome: 'succeeded' }
  );
  await runAll(reruns, openOutcomes(file, ORIGIN), steady, { concurrency: 1 });
  expect(asked).toEqual([reruns.at(-1), reruns[0]]);
  const tally = tallyOf(openOutcomes(file, ORIGIN), reruns);
  expect(tally).toEqual({ succeeded: 2, reruns: reruns.length });

  expect(() => openOutcomes(file, { ...ORIGIN, round: 'x' })).toThrow('another command');
  expect(() => openOutcomes(file, { ...ORIGIN, data: 'x' })).toThrow('another release');
  writeFileSync(file, 'my notes');
  expect(() => openOutcomes(file, ORIGIN)).toThrow('line 1');
  expect(readFileSync(file, 'utf8')).toBe('my notes');
});

test('a command that always errs is given up early, and never runs more than allowed', async () => {
  const outcomes = openOutcomes(path.join(testFolder(), 'outcomes.jsonl'), ORIGIN);
  const { reruns } = testLabels(await released(), { attempts: 50, seed: 0 });
  let [started, running, most] = [0, 0, 0];
  async function broken(): Promise<Reply> {
    started++;
    most = Math.max(most, ++running);
    await new Promise(setImmediate);
    running--;
    return { outcome: 'error', error: 'No key.' };
  }
  expect(await runAll(reruns, outcomes, broken, { concurrency: 3 })).toMatch(/8 errors.*No key/);
  expect([started, most]).toEqual([10, 3]);
});
