import { expect, test } from 'vitest';
import { expectSoundMeasure, units } from '@/test/support/units';
import { meanOfPairs } from './mean-of-pairs';

test('every pair weighs the same', () => {
  const distance = meanOfPairs(units([1, 2, 4], [1, 11]), (a, b) => Math.abs(a - b));
  expect(distance).toMatchObject({ value: 4, n: 4 });
});

test('a mean is a number or a reason, in any order', () => {
  expectSoundMeasure((sample, options) => meanOfPairs(sample, (a, b) => a / b, options));
});
