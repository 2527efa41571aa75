import { expect, test } from 'vitest';
import { binomialQuantile, drawBinomial, resampler } from './resample';

test('binomial draws follow the binomial law', () => {
  const seen = [0, 0, 0, 0, 0];
  for (let i = 0; i < 10_000; i++) seen[drawBinomial(4, 0.3, (i + 0.5) / 10_000)]!++;
  expect(seen).toEqual([2401, 4116, 2646, 756, 81]);
});

test('a quantile is the first count whose cumulative probability reaches it', () => {
  const fractions = [0.24, 0.25, 0.65, 0.66, 0.995];
  expect(fractions.map((fraction) => binomialQuantile(4, 0.3, fraction))).toEqual([0, 1, 1, 2, 4]);
});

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
