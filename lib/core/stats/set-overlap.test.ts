import { expect, test } from 'vitest';
import { units } from '@/test/support/units';
import { setOverlap } from './set-overlap';

test('overlap is the steps that both marked over the steps that either did', () => {
  const sample = units(
    [
      [2, 5],
      [5, 2],
    ],
    [[2, 5], [5]],
    [[1, 2], [3]],
  );
  expect(setOverlap(sample)).toMatchObject({ value: 0.5, n: 3 });
});

test('two empty sets are neither agreement nor disagreement', () => {
  expect(setOverlap(units<number[]>([[], []]))).toMatchObject({ value: null, n: 0 });
});
