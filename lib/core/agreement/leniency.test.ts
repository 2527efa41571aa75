import fc from 'fast-check';
import { expect, test } from 'vitest';
import { glossary, review, run, runsArbitrary } from '@/test/support/agreement-records';
import { pairUp } from './cohorts';
import { leniencySchema } from './leniency';
import type { RunRecord } from './records';
import { selectionSchema, selectPairs } from './selection';
import { summarise } from './summary';

const summary = (runs: RunRecord[]) => summarise(pairUp(runs).blind, []);
const always = (check: (runs: RunRecord[]) => unknown) =>
  fc.assert(
    fc.property(runsArbitrary, (runs) => void check(runs)),
    { seed: 13, numRuns: 30 },
  );
const plain = (each: RunRecord) => ({
  ...each,
  turnStarts: Array.from({ length: each.stepCount }, (_, at) => at + 1),
  reviews: each.reviews.map((one) => ({ ...one, alternatives: undefined })),
});

test('neighbours in different turns differ, and distant steps in one turn agree', () => {
  const pair = (a: number, b: number) =>
    run([review('a', [a]), review('b', [b])], { turnStarts: [1, 3, 8] });
  const { step } = summary([pair(2, 3), pair(3, 7), pair(8, 10), pair(5, 5)]);
  expect([step.exact.value, step.sameTurn.value]).toEqual([0.25, 0.75]);
});

test('an alternative counts against the other’s step, not against their alternatives', () => {
  const pair = (ofA: number[], ofB: number[], stepsOfB = [6]) =>
    run([review('a', [2], { alternatives: ofA }), review('b', stepsOfB, { alternatives: ofB })]);
  const runs = [pair([6], []), pair([], [2]), pair([4], [4]), pair([], []), pair([6], [], [6, 7])];
  expect(summary(runs)).toMatchObject({
    pairsWithAlternatives: 3,
    step: { exact: { value: 0, n: 4 }, withAlternatives: { value: 0.5, n: 4 } },
  });
});

test('turns and alternatives change no strict figure', () => {
  const strict = (runs: RunRecord[]) => {
    const all = summary(runs);
    return {
      ...all,
      pairsWithAlternatives: 0,
      step: { ...all.step, sameTurn: 0, withAlternatives: 0 },
    };
  };
  always((runs) => expect(strict(runs)).toEqual(strict(runs.map(plain))));
});

test('with one step a turn and no alternatives, both are the exact figure, interval and all', () => {
  always((runs) => {
    const { exact, sameTurn, withAlternatives } = summary(runs.map(plain)).step;
    expect([sameTurn, withAlternatives]).toEqual([exact, exact]);
  });
});

test.each(leniencySchema.options)(
  '%s is at least exact, and matches its list of runs',
  (lenient) => {
    always((runs) => {
      const { exact, [lenient]: figure } = summary(runs).step;
      const selection = selectionSchema.parse({ aspect: 'step', lenient });
      const listed = selectPairs(pairUp(runs).blind, selection, glossary);
      expect([figure.n, listed.length]).toEqual([exact.n, exact.n]);
      if (figure.n === 0) return expect(figure).toEqual(exact);
      expect(figure.value).toBeGreaterThanOrEqual(exact.value!);
      expect(figure.value).toBeCloseTo(listed.filter(({ agrees }) => agrees).length / figure.n);
    });
  },
);
