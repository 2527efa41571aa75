import { expect, test } from 'vitest';
import { seededRandom, type Random } from '../random';
import { nominalAlpha, quickNominalAlpha } from './alpha';
import { unitOf, type Unit } from './unit';

/** The second reviewer copies the first with probability `alpha`, which is then the true alpha. */
function sample(size: number, alpha: number, random: Random): Unit<number>[] {
  const step = () => Math.floor(30 * random() ** 3);
  return Array.from({ length: size }, () => {
    const first = step();
    return unitOf([first, random() < alpha ? first : step()]);
  });
}

test.each([0.3, 0.6, 0.9])(
  'the interval holds a true alpha of %f about 95 times in 100',
  (alpha) => {
    const random = seededRandom(alpha);
    const held = Array.from({ length: 1000 }, () =>
      quickNominalAlpha(sample(100, alpha, random)),
    ).filter(({ low, high }) => low! <= alpha && alpha <= high!);
    expect(held.length).toBeGreaterThan(925);
    expect(held.length).toBeLessThan(975);
  },
);

test("it is close to the bootstrap's, around the same value", () => {
  const units = sample(150, 0.6, seededRandom(1));
  const [quick, resampled] = [quickNominalAlpha(units), nominalAlpha(units)];
  expect(quick).toMatchObject({ value: resampled.value, n: 150 });
  expect(Math.abs(quick.low! - resampled.low!)).toBeLessThan(0.02);
  expect(Math.abs(quick.high! - resampled.high!)).toBeLessThan(0.02);
});

test('a small sample, perfect agreement and 0/0 are left to the bootstrap', () => {
  const random = seededRandom(2);
  const alike = Array.from({ length: 100 }, () => unitOf([1, 1]));
  for (const units of [sample(99, 0.6, random), sample(100, 1, random), alike]) {
    expect(quickNominalAlpha(units)).toEqual(nominalAlpha(units));
  }
});
