import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Label } from '@/lib/core/labels/label';
import { labelledRun, stepLabel, textStep } from '@/test/support/scored-runs';
import { shuffleLabels, toCases, type TruthOptions } from './cases';
import { foldsByTask } from './folds';

const truth = (labels: Label[], options?: TruthOptions) =>
  toCases([labelledRun('a', 1, { labels })], options)[0]!.truth;

describe('what a run is scored against', () => {
  it('is its final label, else its ruling, else the step that its reviews share', () => {
    const [review, ruling] = [stepLabel([2]), stepLabel([3], { kind: 'ruling' })];
    expect(truth([review, ruling, stepLabel([4], { kind: 'final' })])).toMatchObject({ step: 4 });
    expect(truth([review, ruling])).toMatchObject({ step: 3 });
    expect(truth([review, stepLabel([2], { source: 'Other' })])).toMatchObject({ step: 2 });
  });

  it('is nothing when labels disagree, unless one source is chosen', () => {
    const labels = [stepLabel([2]), stepLabel([5], { source: 'Other' })];
    expect(truth(labels)).toEqual({ kind: 'none', reason: 'labels disagree' });
    expect(truth(labels, { labelSource: 'Other' })).toMatchObject({ step: 5 });
    expect(() => truth(labels, { labelSource: 'Typo' })).toThrow(/Sources: Test, Other/);
  });

  it("is never a model's label, an assisted one, or a release's unsettled review", () => {
    expect(truth([stepLabel([2], { origin: 'model' })]).kind).toBe('none');
    expect(truth([stepLabel([2], { kind: 'final', assisted: true })]).kind).toBe('none');
    const open = labelledRun('a', 1, { labels: [], released: { reviews: [stepLabel([2])] } });
    expect(toCases([open])[0]!.truth.kind).toBe('none');
  });

  it('is derived from findings only on request: the earliest of the highest impact', () => {
    const findings = [
      { step: 1, impact: 'low' as const },
      { step: 8, impact: 'high' as const },
      { step: 5, impact: 'high' as const },
    ];
    const labels = [stepLabel([], { findings })];
    expect(truth(labels).kind).toBe('none');
    expect(truth(labels, { derive: true })).toMatchObject({ step: 5, derived: true });
  });
});

it('shuffles labels into a permutation in which every step fits its run', () => {
  const sizes = fc.array(fc.tuple(fc.integer({ min: 1, max: 12 }), fc.nat()), { minLength: 1 });
  fc.assert(
    fc.property(sizes, (pairs) => {
      const runs = pairs.map(([length, at], id) =>
        labelledRun(`r${id}`, (at % length) + 1, {
          steps: Array.from({ length }, (_, n) => textStep(n + 1)),
        }),
      );
      const cases = shuffleLabels(toCases(runs), 1);
      const steps = cases.map(({ truth }) => ('step' in truth ? truth.step : 0));
      expect(steps.toSorted()).toEqual(runs.map((run) => run.labels[0]!.steps[0]).sort());
      expect(cases.every(({ run }, at) => steps[at]! <= run.steps.length)).toBe(true);
    }),
    { seed: 1, numRuns: 50 },
  );
});

it('makes folds that test each run once and never split a task', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(12), { maxLength: 40 }), fc.nat(), (tasks, seed) => {
      const folds = foldsByTask(
        tasks.map((task) => ({ group: String(task) })),
        5,
        seed,
      );
      expect(new Set(folds.flatMap((fold) => fold.test)).size).toBe(tasks.length);
      for (const { train, test } of folds) {
        expect(train.length + test.length).toBe(tasks.length);
        expect(test.some((a) => train.some((b) => a.group === b.group))).toBe(false);
      }
    }),
    { seed: 1, numRuns: 50 },
  );
});
