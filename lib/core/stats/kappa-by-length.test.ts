import { expect, test } from 'vitest';
import { expectSoundMeasure } from '@/test/support/units';
import { kappaByLength } from './kappa-by-length';
import { unitOf } from './unit';

test('chance is the mean of one over the length', () => {
  const sample = [
    { ...unitOf([1, 1]), stepCount: 2 },
    { ...unitOf([3, 9]), stepCount: 10 },
  ];
  expect(kappaByLength(sample).value).toBeCloseTo((0.5 - 0.3) / (1 - 0.3), 12);
});

test('runs of one step leave it undefined', () => {
  expect(kappaByLength([{ ...unitOf([1, 1]), stepCount: 1 }]).value).toBeNull();
});

test('it is a number or a reason, in any order', () => expectSoundMeasure(kappaByLength));
