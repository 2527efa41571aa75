import { expect, test } from 'vitest';
import { expectSoundMeasure, units } from '@/test/support/units';
import { agreementWithin, exactAgreement, meanOfPairs, setOverlap } from './pairs';

test('a tolerance includes its own distance, on either side', () => {
  const sample = units([4, 4], [4, 5], [7, 4], [1, 12]);
  const shares = [0, 1, 2, 3].map((tolerance) => agreementWithin(sample, tolerance).value);
  expect(shares).toEqual([0.25, 0.5, 0.5, 0.75]);
});

test('three reviewers make three pairs, and a lone review none', () => {
  expect(exactAgreement(units([1, 1, 2], [5, null]))).toMatchObject({ value: 1 / 3, n: 3 });
});

test('more reviewers on the same runs do not pass for more runs', () => {
  const twos = exactAgreement(units([1, 1], [2, 2]));
  expect(exactAgreement(units([1, 1, 1], [2, 2, 2]))).toEqual({ ...twos, n: 6 });
});

test('a share is a number or a reason, in any order', () => expectSoundMeasure(exactAgreement));

test('every pair weighs the same', () => {
  const distance = meanOfPairs(units([1, 2, 4], [1, 11]), (a, b) => Math.abs(a - b));
  expect(distance).toMatchObject({ value: 4, n: 4 });
});

test('a mean is a number or a reason, in any order', () => {
  expectSoundMeasure((sample, options) => meanOfPairs(sample, (a, b) => a / b, options));
});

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
