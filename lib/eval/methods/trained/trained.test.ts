import { writeFile } from 'node:fs/promises';
import { describe, expect, it } from 'vitest';
import { plantedRuns } from '@/bench/support/planted-runs';
import { hash32, seededRandom } from '@/lib/core/random';
import { mockModel } from '@/test/support/mock-model';
import { scratchFolder } from '@/test/support/release-input';
import { evaluateRuns, labelledRun } from '@/test/support/scored-runs';
import { toCases } from '../../corpus/cases';
import { blindRun } from '../../method';
import { DEFAULT_ENCODINGS, encodeRun } from './encode';
import { trainedMethods } from './methods';
import { minimise } from './minimise';
import { readModelFile, trainModelFile } from './model-file';
import { backward, forwardAll, hazardLoss, logChances } from './recurrent';
import { sequenceSize } from './sequence';
import { projector } from './space';

const runs = plantedRuns({ runs: 120, steps: 12 });
const options = { seed: 0, encodings: DEFAULT_ENCODINGS };

describe('the trained methods', () => {
  it('find a planted step, abstain on successful runs, and warn as it happens', async () => {
    const names = ['trained', 'trained-linear', 'trained-sequence'];
    const { methods } = (await evaluateRuns(runs, names, { folds: 2 })).report;
    for (const name of names) {
      expect(methods[name]?.exact.value).toBeGreaterThan(0.95);
      expect(methods[name]?.falseAttribution.value).toBeLessThan(0.05);
    }
    expect(methods.trained?.leadTime[6]?.exact.value).toBeGreaterThan(0.9);
    expect(methods.trained?.leadTime[6]?.falseAlarms.value).toBeLessThan(0.1);
  });

  it('do no better than the position prior once labels are shuffled', async () => {
    const { report } = await evaluateRuns(runs, ['trained'], { shuffle: true, folds: 2 });
    // Six steps are equally likely, so position alone is worth one in six.
    expect(report.methods.trained?.exact.low).toBeLessThan(1 / 6);
    expect(report.comparisons[0]?.mcnemarP).toBeGreaterThan(0.05);
  });

  it('are scored with each encoding in an ablation', async () => {
    const { report } = await evaluateRuns(runs.slice(0, 40), ['trained-linear'], {
      folds: 2,
      ablations: ['encoding'],
    });
    expect(report.ablations.map((row) => row.setting)).toEqual([
      'structure',
      'text',
      'structure + text',
    ]);
    expect(report.ablations[2]?.exact).toEqual(report.methods['trained-linear']?.exact);
  });

  it('learn from embeddings, asking for each run once', async () => {
    const mock = await mockModel(({ body }) => ({
      embeddings: body.input!.map((text) => [text.includes('assume') ? 1 : 0, 1]),
    }));
    const model = mock.client({ embeddingName: 'embedder' });
    const methods = trainedMethods(['embedding']).slice(0, 1);
    const { report } = await evaluateRuns(runs.slice(0, 24), [], {
      methods,
      model,
      leadTime: false,
    });
    expect(report.methods.trained?.exact.value).toBe(1);
    expect(mock.requests).toHaveLength(24);
  });

  it('encode a run alike whatever its agents and files are called', async () => {
    const encode = (actor: string, file: string) => {
      const parts = [{ type: 'text' as const, text: `${actor} opened ${file} twice.` }];
      const steps = labelledRun('a', 1).steps.map((step) => ({ ...step, actor, parts }));
      return encodeRun({ task: 'Count.', steps }, DEFAULT_ENCODINGS);
    };
    expect(await encode('Planner', 'sales.csv')).toEqual(await encode('Checker', 'costs.txt'));
  });

  it('give the sequence model nothing of later steps, in training as in flight', async () => {
    const { model } = await trainModelFile(toCases(runs.slice(0, 24)), options);
    const chances = async (length: number) => {
      const run = { task: 'Count.', steps: runs[30]!.steps.slice(0, length) };
      const rows = projector(model.space)(await encodeRun(run, DEFAULT_ENCODINGS));
      return logChances(Float64Array.from(model.sequence!), rows);
    };
    expect((await chances(12)).slice(0, 5)).toEqual(await chances(5));
  });

  it('refuse when there is no other task to learn from', async () => {
    await expect(evaluateRuns([labelledRun('a', 2)], ['trained'])).rejects.toThrow(
      /nothing to learn/,
    );
  });
});

describe('a saved model', () => {
  const [learnt, unseen] = [runs.slice(0, 80), runs.slice(80)];

  it('answers after saving as it did before, and holds no text of its runs', async () => {
    const file = `${await scratchFolder()}/model.json`;
    const trained = await trainModelFile(toCases(learnt), options);
    await writeFile(file, JSON.stringify(trained));
    const answer = async ({ model }: typeof trained) =>
      (await trainedMethods(model)[0]!.prepare({ seed: 0, training: [] })).locate(
        blindRun(unseen[0]!),
      );
    expect(await answer(await readModelFile(file))).toEqual(await answer(trained));
    expect(JSON.stringify(trained)).not.toMatch(/assume|task-/);

    await writeFile(file, JSON.stringify({ ...trained, model: { ...trained.model, linear: [1] } }));
    await expect(readModelFile(file)).rejects.toThrow(/damaged: .*The weights do not match/);
  });

  it('keeps its meaning: a change to the features needs a new version of the file', async () => {
    const codes = await encodeRun(blindRun(runs[0]!), DEFAULT_ENCODINGS);
    const rounded = (_: string, value: unknown) =>
      typeof value === 'number' ? value.toFixed(5) : value;
    expect(hash32(JSON.stringify(codes, rounded))).toMatchInlineSnapshot(`543830784`);
  });

  it('refuses a task that it learnt from, known by its id or by its text', async () => {
    const saved = await trainModelFile(toCases(learnt), options);
    const settings = { saved, methods: trainedMethods(saved.model).slice(0, 1) };
    const { taskId, task } = learnt[0]!;
    for (const facts of [{ taskId }, { task }, { task, taskId: 'named-elsewhere' }]) {
      const again = labelledRun('new', 2, facts);
      await expect(evaluateRuns([...unseen, again], [], settings)).rejects.toThrow(/same task/);
    }
    const { report } = await evaluateRuns(runs, [], { ...settings, skipTrainedTasks: true });
    expect(report.data.runs).toBe(unseen.length);
  });
});

it('minimises a penalised quadratic to its known answer', () => {
  const point = minimise(
    ([x = 0, y = 0], gradient) => {
      gradient.set([x - 2, 9 * (y + 1)]);
      return ((x - 2) ** 2 + 9 * (y + 1) ** 2) / 2;
    },
    1,
    new Float64Array(2),
  );
  expect([...point]).toEqual([expect.closeTo(1, 2), expect.closeTo(-0.9, 2)]);
});

it.each([2, null])(
  'back-propagates the gradient that finite differences give (step %s)',
  (right) => {
    const random = seededRandom(1);
    const weights = Float64Array.from({ length: sequenceSize(2) }, () => random() - 0.5);
    const rows = {
      starts: Int32Array.of(0, 2, 3, 5),
      columns: Int32Array.of(0, 1, 1, 0, 2),
      values: Float32Array.of(1, 0.5, 2, -1, 3),
    };
    const gradient = new Float64Array(weights.length);
    backward(weights, rows, forwardAll(weights, rows, 3), right, gradient);
    weights.forEach((weight, at) => {
      const loss = (nudge: number) =>
        hazardLoss(forwardAll(weights.with(at, weight + nudge), rows, 3), right);
      expect(gradient[at]).toBeCloseTo((loss(1e-5) - loss(-1e-5)) / 2e-5, 6);
    });
  },
);
