import fc from 'fast-check';
import { expect, test } from 'vitest';
import { glossary, review, run, runsArbitrary } from '@/test/support/agreement-records';
import type { Statistic } from '../stats/statistic';
import { breakDown } from './breakdown';
import { pairUp } from './cohorts';
import { dimensionSchema, groupPairs } from './dimensions';
import { classConfusion, stepPlots } from './plots';
import { reviewerRows } from './reviewers';
import { selectionSchema, selectPairs, type Selection } from './selection';

test('the runs behind each figure are the ones that it counted', () => {
  fc.assert(
    fc.property(runsArbitrary, fc.constantFrom(...dimensionSchema.options), (runs, by) => {
      const pairs = pairUp(runs).blind;
      const behind = (selection: Partial<Selection>) =>
        selectPairs(pairs, selectionSchema.parse(selection), glossary);
      const expectShare = ({ n, value }: Statistic, selection: Partial<Selection>) => {
        expect(behind(selection)).toHaveLength(n);
        expect(behind(selection).filter(({ agrees }) => agrees).length).toBeCloseTo(
          (value ?? 0) * n,
        );
      };

      for (const { key: group, ...row } of breakDown(pairs, by, glossary)) {
        expectShare(row.within3, { aspect: 'step', within: 3, by, group });
        expectShare(row.class, { aspect: 'class', by, group });
        expect(behind({ aspect: 'step', leftOut: 'true', by, group })).toHaveLength(
          row.pairs - row.exact.n,
        );
      }
      for (const { key: reviewer, ...row } of reviewerRows(pairs, glossary)) {
        expectShare(row.finalVerdict, { reviewer, against: 'final' });
        expectShare(row.ruledStep, { aspect: 'step', reviewer, against: 'ruled' });
        expect(behind({ aspect: 'step', reviewer, against: 'differing' })).toHaveLength(
          row.earlier.n,
        );
      }
      for (const { a, b, count } of stepPlots(pairs).cells) {
        expect(behind({ aspect: 'step', a: `${a}`, b: `${b}` })).toHaveLength(count);
      }
      const { classes, counts } = classConfusion(pairs, []);
      const listed = classes.map((a) =>
        classes.map((b) => behind({ aspect: 'class', a: a.key, b: b.key }).length),
      );
      expect(listed).toEqual(counts);
    }),
    { seed: 1, numRuns: 20 },
  );
});

test('a crowded step plot merges cells and loses no pair', () => {
  const runs = Array.from({ length: 1600 }, (_, i) =>
    run([review('a', [1 + (i % 40)]), review('b', [1 + Math.floor(i / 40)])]),
  );
  const pairs = pairUp(runs).blind;
  const { cells, cellSize } = stepPlots(pairs);
  expect([cellSize, cells.length, cells[1]]).toEqual([2, 400, { a: 1, b: 3, count: 4 }]);
  const selection = selectionSchema.parse({ aspect: 'step', a: '1', b: '3', cellSize });
  expect(selectPairs(pairs, selection, glossary)).toHaveLength(4);
});

test('a pair is grouped by its later review, and under each class that it names', () => {
  const sunday = Date.parse('2026-03-08T23:59:00Z');
  const reviews = [
    review('user:b', [1], { submittedAt: sunday, guidelineVersion: 1, failureClass: 'planning' }),
    review('user:a', [1], { guidelineVersion: 2, failureClass: 'grader' }),
  ];
  const pairs = pairUp([run(reviews, { stepCount: 21 })]).blind;
  const names = dimensionSchema.options.map((by) => [
    by,
    groupPairs(pairs, by, glossary).map(({ name }) => name),
  ]);
  expect(Object.fromEntries(names)).toEqual({
    length: ['21 to 50 steps'],
    benchmark: ['No value'],
    model: ['No value'],
    field: ['No value'],
    pair: ['USER:A and USER:B'],
    class: ['Grader', 'Planning'],
    batch: ['No batch'],
    guideline: ['Versions 1 and 2'],
    day: ['2026-03-08'],
    week: ['2026-03-02'],
  });
});

test('a reviewer who marks earlier has a negative offset, and rulings are counted once a run', () => {
  const final = { verdict: 'decisive' as const, steps: [2], ruled: true };
  const runs = [run([review('a', [2]), review('b', [6]), review('c', [4])], { final })];
  expect(reviewerRows(pairUp(runs).blind, glossary)).toMatchObject([
    { name: 'A', offset: { value: -3 }, earlier: { value: 1 }, ruledStep: { value: 1, n: 1 } },
    { name: 'B', offset: { value: 3 }, earlier: { value: 0 }, ruledStep: { value: 0, n: 1 } },
    { name: 'C', offset: { value: 0 }, earlier: { value: 0.5 } },
  ]);
});
