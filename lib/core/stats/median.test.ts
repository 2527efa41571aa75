import fc from 'fast-check';
import { expect, test } from 'vitest';
import { expectSoundMeasure } from '@/test/support/units';
import { bootstrapMedian } from './median';
import { quantile } from './quantile';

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
