import { expect, test } from 'vitest';
import { resampler } from './resample';

test.each([[[1, 2, 7]], [[3000, 5000, 20_000]], [[2, 40, 9, 300]]])(
  'resamples of %j keep its size and have the multinomial mean and variance',
  (counts) => {
    const size = counts.reduce((a, b) => a + b);
    const draw = resampler(counts, 1);
    const draws = Array.from({ length: 4000 }, () => [...draw()]);
    expect(draws.every((drawn) => drawn.reduce((a, b) => a + b) === size)).toBe(true);
    counts.forEach((count, kind) => {
      const scores = draws.map((d) => (d[kind]! - count) / Math.sqrt(count * (1 - count / size)));
      expect(scores.reduce((a, z) => a + z, 0) / 4000).toBeCloseTo(0, 1);
      expect(Math.sqrt(scores.reduce((a, z) => a + z * z, 0) / 4000)).toBeCloseTo(1, 1);
    });
  },
);
