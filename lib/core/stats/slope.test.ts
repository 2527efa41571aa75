import { expect, test } from 'vitest';
import { seededRandom } from '../random';
import { slopeWithin, type Point } from './slope';

const REASONS = { sameX: 'one x', sameY: 'one y' };
const slopeOf = (points: Point[], seed = 0) => slopeWithin(points, seed, REASONS);
const pointsOf = (pairs: number[][], stratum = ''): Point[] =>
  pairs.map(([x = 0, y = 0], at) => ({ x, y, stratum, group: `${stratum}${at}` }));

interface Study {
  tasks: number;
  trials: number;
  /** How often each of two methods is right on a run whose length lies `x` doublings above the least. */
  rates(x: number): [number, number];
}

/** The results of 400 studies. The trials of a task have one length and one outcome. */
function simulate({ tasks, trials, rates }: Study) {
  return Array.from({ length: 400 }, (_, seed) => {
    const random = seededRandom(seed);
    const points = Array.from({ length: tasks }, (_, task): Point[] => {
      // Most runs are short.
      const x = 4 * random() ** 2;
      const [a, b] = rates(x);
      const y = Number(random() < a) - Number(random() < b);
      return Array(trials).fill({ x, y, stratum: '', group: `${task}` });
    });
    return slopeOf(points.flat(), seed);
  });
}

const rejected = (results: ReturnType<typeof simulate>) =>
  results.filter(({ p }) => p !== null && p <= 0.05).length / results.length;

test.each<[string, Study]>([
  ['a steady margin', { tasks: 60, trials: 1, rates: () => [0.45, 0.25] }],
  ['methods that are seldom right', { tasks: 60, trials: 1, rates: () => [0.05, 0.05] }],
  ['trials that repeat each other', { tasks: 40, trials: 5, rates: () => [0.4, 0.3] }],
  [
    'both falling with length',
    { tasks: 60, trials: 1, rates: (x) => [0.6 - x / 10, 0.4 - x / 10] },
  ],
])('with %s, a trend is claimed in one study in twenty or fewer', (_, study) => {
  // 5% and two standard errors of the simulation.
  expect(rejected(simulate(study))).toBeLessThan(0.072);
});

test('a gain of 10 points a doubling is found in most studies of 200 tasks, and covered', () => {
  const results = simulate({ tasks: 200, trials: 1, rates: (x) => [0.2 + x / 10, 0.2] });
  const covering = results.filter(({ slope }) => slope.low! <= 0.1 && 0.1 <= slope.high!);
  expect(rejected(results)).toBeGreaterThan(0.7);
  expect(covering.length / results.length).toBeGreaterThan(0.928);
  for (const { p, slope } of results) expect(p! <= 0.05).toBe(slope.low! > 0 || slope.high! < 0);
});

test('a difference between strata is no slope', () => {
  const short = pointsOf(
    [
      [1, 0],
      [2, 1],
      [3, 0],
    ],
    'short',
  );
  const long = pointsOf(
    [
      [7, 5],
      [8, 4],
      [9, 5],
    ],
    'long',
  );
  const pooled = [...short, ...long].map((point) => ({ ...point, stratum: '' }));
  expect(slopeOf([...short, ...long]).slope.value).toBeCloseTo(0, 12);
  expect(slopeOf(pooled).slope.value).toBeCloseTo(39 / 58, 12);
});

test('too little data gives no interval, or no value and the reason', () => {
  const few = slopeOf(
    pointsOf([
      [1, 0],
      [2, 0],
      [3, 1],
      [4, 1],
    ]),
  );
  expect(few.slope).toEqual({ value: 0.4, low: null, high: null, n: 4 });
  expect(few.p).toBeGreaterThan(0.1);
  expect(
    slopeOf(
      pointsOf([
        [1, 0],
        [1, 1],
      ]),
    ),
  ).toMatchObject({ slope: { reason: 'one x' }, p: null });
  expect(
    slopeOf(
      pointsOf([
        [1, 1],
        [2, 1],
      ]),
    ),
  ).toMatchObject({ slope: { reason: 'one y' }, p: null });
});
