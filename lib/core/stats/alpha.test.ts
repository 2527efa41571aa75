import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { hasRealData, realData } from '@/test/support/real-data';
import { expectSoundMeasure, ratingsArbitrary, unitOf, units } from '@/test/support/units';
import { seededRandom, type Random } from '../random';
import {
  alphaPosition,
  intervalAlpha,
  nominalAlpha,
  ordinalAlpha,
  quickNominalAlpha,
} from './alpha';
import { exactAgreement, type Unit } from './pairs';

describe("Krippendorff's example of 4 coders and 12 units with gaps", () => {
  const coders = ['123321412...', '1233224125.3', '.3332342251.', '12332441251.'];
  const example = units(
    ...Array.from({ length: 12 }, (_, at) => coders.map((coder) => Number(coder[at]) || null)),
  );

  test('nominal', () => expect(nominalAlpha(example).value).toBeCloseTo(0.743421, 6));
  test('interval', () => expect(intervalAlpha(example).value).toBeCloseTo(0.849107, 6));
  test('ordinal', () => expect(ordinalAlpha(example).value).toBeCloseTo(0.815, 3));
});

test.skipIf(!hasRealData).each([
  ['trajectory_success', 93, 0.742175],
  ['trajectory_looping', 95, 0.771262],
])("AgentRewardBench's twice-labelled runs: %s", (column, same, alpha) => {
  const file = readFileSync(realData('agentrewardbench/annotations.csv'));
  const runs = new Map<string, string[]>();
  for (const row of parse<Record<string, string>>(file, { columns: true })) {
    const key = [row.benchmark, row.task_id, row.model_name].join();
    runs.set(key, [...(runs.get(key) ?? []), row[column]!]);
  }
  const sample = units(...runs.values());
  expect(exactAgreement(sample)).toMatchObject({ value: same / 106, n: 106 });
  expect(nominalAlpha(sample).value).toBeCloseTo(alpha, 6);
});

describe.each([
  ['nominal', nominalAlpha<number>, (a: number, b: number) => Number(a !== b)],
  ['interval', intervalAlpha, (a: number, b: number) => (a - b) ** 2],
])('%s alpha', (_, alpha, distance) => {
  const spread = (values: number[]) =>
    values.flatMap((a) => values.map((b) => distance(a, b))).reduce((sum, d) => sum + d, 0);

  test('equals its definition, computed the slow way', () => {
    fc.assert(
      fc.property(ratingsArbitrary, (rows) => {
        const paired = rows
          .map((row) => row.filter((value) => value !== null))
          .filter((row) => row.length > 1);
        const all = paired.flat();
        const within = paired.reduce((sum, row) => sum + spread(row) / (row.length - 1), 0);
        const { value } = alpha(units(...rows), { resamples: 0 });
        if (spread(all) === 0) expect(value).toBeNull();
        else expect(value).toBeCloseTo(1 - ((all.length - 1) * within) / spread(all), 10);
      }),
      { seed: 1 },
    );
  });

  test('is undefined when everyone always gives one answer', () => {
    expect(alpha(units([0.1, 0.1], [0.1, 0.1, 0.1]))).toMatchObject({ value: null, n: 4 });
  });
});

test.each([nominalAlpha<number>, intervalAlpha, ordinalAlpha])(
  'alpha is a number or a reason, in any order (%#)',
  (alpha) => expectSoundMeasure(alpha),
);

test('the first step is 0, the last is 1, and a run of one step is left out', () => {
  const sample = [
    { ...unitOf([1, 2]), stepCount: 5 },
    { ...unitOf([11, 6]), stepCount: 11 },
    { ...unitOf([1, 1]), stepCount: 1 },
  ];
  expect(alphaPosition(sample)).toEqual(intervalAlpha(units([0, 0.25], [1, 0.5])));
});

test('it is a number or a reason, in any order', () => expectSoundMeasure(alphaPosition));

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
