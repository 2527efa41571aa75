import fc from 'fast-check';
import { expect, test } from 'vitest';
import { review, run, runsArbitrary } from '@/test/support/agreement-records';
import { units } from '@/test/support/units';
import { nominalAlpha } from '../stats/alpha';
import type { RunRecord } from './records';
import { agreementReport, reportSchema } from './report';

const report = (...runs: RunRecord[]) => agreementReport(runs, []);
const pair = (a: number[], b: number[]) => run([review('a', a), review('b', b)]);

test('step figures use decisive pairs only, and say how many that leaves out', () => {
  const result = report(pair([3], [3]), pair([3], [4]), pair([3, 5], [3]), pair([], []));
  expect(result).toMatchObject({
    pairs: 4,
    decisivePairs: 2,
    leftOutPairs: 2,
    step: { exact: { value: 0.5, n: 2 }, within1: { value: 1, n: 2 } },
    verdict: { exact: { value: 0.75, n: 4 } },
    compound: { exact: { value: 0.75 }, overlap: { value: 0.5, n: 1 } },
  });
});

test('with no pairs every figure is undefined, with a reason', () => {
  const { step, verdict, pairs } = report(run([review('a', [1])]));
  expect(pairs).toBe(0);
  for (const figure of [...Object.values(step), ...Object.values(verdict)]) {
    expect(figure).toMatchObject({ value: null, n: 0, reason: expect.stringMatching(/^no /) });
  }
});

test('kappa orders reviewers by id, not by who came first', () => {
  const late = run([review('b', [2]), review('a', [1], { submittedAt: 9 })]);
  // A always says 1 and B always 2, so chance agreement is 0; by arrival kappa would be -1.
  expect(report(pair([1], [2]), late).step.kappa.value).toBe(0);
});

test('alpha is the headline once reviewers rotate', () => {
  expect(report(pair([1], [2])).headline).toBe('kappa');
  expect(report(pair([1], [2]), run([review('a', [1]), review('c', [1])])).headline).toBe('alpha');
});

test('a reviewer who names no step is a gap among three', () => {
  const trio = (...steps: number[][]) => run(steps.map((own, at) => review(`r${at}`, own)));
  const { step } = report(trio([1], [1], [2]), trio([3], [], [3]), trio([4], [5], [4]));
  expect(step.alpha).toEqual(nominalAlpha(units([1, 1, 2], [3, null, 3], [4, 5, 4])));
});

test('controls, calibration, assisted and extra reviews are reported apart', () => {
  const result = report(
    run([review('a', [1]), review('b', [2]), review('c', [1], { kind: 'extra' })]),
    { ...pair([], []), purpose: 'control' },
    { ...pair([1], [1]), purpose: 'training' },
    { ...pair([1], [1]), purpose: 'check' },
    run([review('a', [1]), review('t', [1], { kind: 'trusted', origin: 'imported' })]),
    run([review('a', [1]), review('b', [1], { assisted: true })]),
  );
  expect(result).toMatchObject({ pairs: 1, step: { exact: { value: 0 } } });
  expect(Object.entries(result.apart).map(([id, { pairs }]) => [id, pairs])).toEqual([
    ['control', 1],
    ['calibration', 3],
    ['assisted', 1],
    ['extra', 2],
  ]);
});

test('pairs of people are apart from pairs with an imported label', () => {
  const mixed = run([review('a', [1]), review('b', [1]), review('i', [2], { origin: 'imported' })]);
  expect(report(mixed)).toMatchObject({
    pairs: 3,
    pooled: ['people', 'imported'],
    apart: {
      people: { step: { exact: { value: 1, n: 1 } } },
      imported: { step: { exact: { value: 0, n: 2 } } },
    },
  });
});

test("a model's label is never a review", () => {
  expect(report(run([review('a', [1]), review('m', [1], { origin: 'model' })])).pairs).toBe(0);
});

test('classes are compared where both are given, through the mapping if taxonomies differ', () => {
  const own = {
    id: 'own',
    name: 'Own',
    classes: [{ id: 'detour', name: 'Detour', description: '', mapsTo: 'planning' }],
  };
  const planning = review('a', [1], { failureClass: 'planning' });
  const runs = [
    run([planning, review('b', [1], { failureClass: 'detour', taxonomy: 'own' })]),
    run([planning, review('b', [1], { failureClass: 'grader', taxonomy: 'default' })]),
    run([planning, review('b', [1])]),
  ];
  expect(agreementReport(runs, [own]).class.exact).toMatchObject({ value: 0.5, n: 2 });
});

test('ratings and critical nodes are compared where they were collected', () => {
  const node = (step: number, sound: boolean) => ({ step, sound, kind: 'recovery' as const });
  const rated = run([
    review('a', [1], { processQuality: 2, criticalNodes: [node(2, true), node(4, true)] }),
    review('b', [1], { processQuality: 3, criticalNodes: [node(4, false)] }),
  ]);
  expect(report(rated, pair([1], [1]))).toMatchObject({
    processQuality: { exact: { value: 0, n: 1 }, within1: { value: 1 } },
    outcomeQuality: { exact: { value: null } },
    criticalNodes: { overlap: { value: 0.5, n: 1 }, soundness: { value: 0, n: 1 } },
  });
});

test('the order of runs and of reviews changes nothing', () => {
  fc.assert(
    fc.property(runsArbitrary, (runs) => {
      const turned = runs.map((one) => ({ ...one, reviews: one.reviews.toReversed() })).reverse();
      expect(report(...turned)).toEqual(reportSchema.parse(report(...runs)));
    }),
    { seed: 1, numRuns: 6 },
  );
});
