import { expect, test } from 'vitest';
import { expectSoundMeasure, unitOf, units } from '@/test/support/units';
import { kappaAndAlpha, kappaByLength } from './kappa';

const cohenKappa = (...given: Parameters<typeof kappaAndAlpha>) => kappaAndAlpha(...given).kappa;

const times = (count: number, row: string[]) => Array<string[]>(count).fill(row);

test('70% agreement where chance gives 50% is a kappa of 0.4', () => {
  const sample = units(
    ...times(20, ['yes', 'yes']),
    ...times(5, ['yes', 'no']),
    ...times(10, ['no', 'yes']),
    ...times(15, ['no', 'no']),
  );
  const { value, low, high, n } = cohenKappa(sample);
  expect([value, n]).toEqual([0.4, 50]);
  // The large-sample standard error is 0.127.
  expect(high! - low!).toBeCloseTo(2 * 1.96 * 0.127, 1);
});

test('chance comes from the totals of both raters', () => {
  const sample = units(
    ...times(45, ['yes', 'yes']),
    ...times(15, ['yes', 'no']),
    ...times(25, ['no', 'yes']),
    ...times(15, ['no', 'no']),
  );
  // They say yes 60% and 70% of the time, so chance is 0.6 * 0.7 + 0.4 * 0.3.
  expect(cohenKappa(sample).value).toBeCloseTo((0.6 - 0.54) / (1 - 0.54), 12);
});

test('always disagreeing gives -1', () => {
  expect(cohenKappa(units([1, 2], [2, 1])).value).toBe(-1);
});

test('one answer throughout is undefined, not 1', () => {
  expect(cohenKappa(units([3, 3], [3, 3]))).toMatchObject({ value: null, n: 2 });
});

test('kappa is a number or a reason, in any order', () => expectSoundMeasure(cohenKappa));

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
