import fc from 'fast-check';
import { expect, test } from 'vitest';
import { expectSoundMeasure } from '@/test/support/units';
import { seededRandom, shuffled } from '../random';
import { bootstrapMean, bootstrapMedian, bootstrapSums, proportion, quantile } from './bootstrap';

test('16 of 44 has an interval of about 0.23 to 0.50', () => {
  const { value, low, high, n } = proportion(16, 44);
  expect([value, n]).toEqual([16 / 44, 44]);
  expect(low).toBeCloseTo(0.23, 2);
  expect(high).toBeCloseTo(0.5, 2);
});

test('a large sample has the interval that the normal approximation gives', () => {
  const { low, high } = proportion(14_000, 28_000);
  expect(high! - low!).toBeCloseTo(2 * 1.96 * Math.sqrt(0.25 / 28_000), 3);
});

test('all hits or all misses do not claim certainty', () => {
  expect(proportion(5, 5).low).toBeCloseTo(0.4782, 4);
  expect(proportion(0, 5).high).toBeCloseTo(0.5218, 4);
});

test('0/0 is undefined, with its reason', () => {
  expect(proportion(0, 0, { whenEmpty: 'none' })).toMatchObject({ value: null, reason: 'none' });
  const ratio = bootstrapSums([[0, 0]], ([a, b]) => a! / b!, { whenUndefined: 'no calls' });
  expect(ratio).toEqual({ value: null, low: null, high: null, n: 1, reason: 'no calls' });
});

test('one item has a value and no interval', () => {
  expect(bootstrapMean([3])).toEqual({ value: 3, low: null, high: null, n: 1 });
});

test('copies within a group do not narrow the interval', () => {
  const values = [0, 1, 1, 0, 1, 0, 0, 0];
  const copies = values.flatMap((value) => Array<number>(10).fill(value));
  const grouped = bootstrapMean(copies, { groups: copies.map((_, i) => `${Math.floor(i / 10)}`) });
  expect(grouped).toEqual({ ...bootstrapMean(values), n: 80 });
});

test('the seed decides the interval', () => {
  const values = Array.from({ length: 30 }, seededRandom(3));
  expect(bootstrapMean(values, { seed: 1 })).toEqual(bootstrapMean(values, { seed: 1 }));
  expect(bootstrapMean(values, { seed: 1 }).low).not.toBe(bootstrapMean(values, { seed: 2 }).low);
});

test('the order of the items changes nothing, to the last bit', () => {
  const item = fc.tuple(
    fc.integer({ min: -99, max: 99 }).map((value) => value / 7),
    fc.constantFrom('a', 'b', 'c'),
  );
  const figures = (items: [number, string][]) =>
    [undefined, items.map(([, group]) => group)].map((groups) =>
      bootstrapMean(
        items.map(([value]) => value),
        { groups, resamples: 50 },
      ),
    );
  fc.assert(
    fc.property(fc.array(item), (items) => {
      expect(figures(shuffled(items, seededRandom(1)))).toEqual(figures(items));
    }),
    { seed: 1 },
  );
});

test('the median is the middle of the sorted values, however they are grouped', () => {
  fc.assert(
    fc.property(fc.array(fc.array(fc.integer({ min: 0, max: 20 }))), (groups) => {
      const sorted = groups.flat().sort((a, b) => a - b);
      expect(bootstrapMedian(groups, { resamples: 0 }).value).toBe(quantile(sorted, 0.5));
    }),
    { seed: 1 },
  );
});

test('a median is a number or a reason, in any order', () => {
  expectSoundMeasure((sample, options) =>
    bootstrapMedian(
      sample.map((unit) => unit.pairs.flat()),
      options,
    ),
  );
});
