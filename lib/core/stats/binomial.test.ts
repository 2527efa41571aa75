import { expect, test } from 'vitest';
import { binomialQuantile, drawBinomial } from './binomial';

test('binomial draws follow the binomial law', () => {
  const seen = [0, 0, 0, 0, 0];
  for (let i = 0; i < 10_000; i++) seen[drawBinomial(4, 0.3, (i + 0.5) / 10_000)]!++;
  expect(seen).toEqual([2401, 4116, 2646, 756, 81]);
});

test('a quantile is the first count whose cumulative probability reaches it', () => {
  const fractions = [0.24, 0.25, 0.65, 0.66, 0.995];
  expect(fractions.map((fraction) => binomialQuantile(4, 0.3, fraction))).toEqual([0, 1, 1, 2, 4]);
});
