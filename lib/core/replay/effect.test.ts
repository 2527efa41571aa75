import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seededRandom } from '../random';
import { drawBinomial } from '../stats/resample';
import { fewestAttempts, replayEffect, searchVerdict, type Tally } from './effect';
import { pooledDifference, pooledRate, pooledTest, type Pair } from './pooled';

const of = (succeeded: number, reruns = 10): Tally => ({ succeeded, reruns });
const random = seededRandom('replay');
const draw = (chance: number, reruns = 10) => of(drawBinomial(reruns, chance, random()), reruns);
const shareOf = (trials: number, happens: () => boolean) =>
  Array.from({ length: trials }, happens).filter(Boolean).length / trials;

// From SciPy's continuity-corrected Wilson intervals, combined as Newcombe does.
test.each([
  [56, 70, 48, 80, 0.0428, 0.3422, 'confirmed'],
  [9, 10, 3, 10, 0.1013, 0.8387, 'confirmed'],
  [5, 56, 0, 29, -0.0667, 0.2037, 'inconclusive'],
  [0, 20, 10, 10, -1, -0.6014, 'harmful'],
])('%i of %i against %i of %i', (a, m, b, n, low, high, verdict) => {
  expect(replayEffect(of(a, m), of(b, n))).toMatchObject({
    low: expect.closeTo(low, 4),
    high: expect.closeTo(high, 4),
    verdict,
  });
});

test('with no control there is no verdict', () => {
  expect(replayEffect(of(10), of(0, 0))).toMatchObject({ value: null, verdict: null });
});

test('the interval holds the difference, has a width, and stays within -1 and 1', () => {
  const tally = fc.integer({ min: 1, max: 60 }).chain((n) => fc.nat(n).map((hits) => of(hits, n)));
  const holds = (a: Tally, b: Tally) => {
    const { value, low, high } = replayEffect(a, b);
    return (
      -1 - 1e-9 <= low! && low! <= value! && value! <= high! && high! <= 1 + 1e-9 && low! < high!
    );
  };
  fc.assert(fc.property(tally, tally, holds), { seed: 1 });
});

test.each([2, 3, 5, 10, 30])('luck confirms under 2.5%% of labels at %i attempts', (n) => {
  for (const luck of [0.1, 0.5, 0.8]) {
    const confirms = () => replayEffect(draw(luck, n), draw(luck, n)).verdict === 'confirmed';
    expect(shareOf(4000, confirms)).toBeLessThan(0.025);
  }
});

test('a search names the earliest step that beats its own control', () => {
  const tried = [
    { step: 2, changed: of(9), control: of(9) },
    { step: 3, changed: of(7), control: of(2) },
    { step: 8, changed: of(10), control: of(0) },
    { step: 6, changed: of(9), control: of(1) },
  ];
  const { step, contrasts } = searchVerdict(tried);
  expect(step).toBe(6);
  // SciPy's fisher_exact, with statsmodels' Holm correction.
  const expected = [0.763158, 0.069779, 0.000022, 0.00164];
  expect(contrasts.map(({ p }) => p)).toEqual(expected.map((p) => expect.closeTo(p, 5)));
});

test('luck finds a step in under 2.5% of searches of ten candidates', () => {
  const candidate = (_: unknown, step: number) => ({
    step,
    changed: draw(0.5, 20),
    control: draw(0.5, 20),
  });
  const finds = () => searchVerdict(Array.from({ length: 10 }, candidate)).step !== null;
  expect(shareOf(3000, finds)).toBeLessThan(0.025);
});

test('a search needs more attempts as it tries more changes', () => {
  expect([fewestAttempts(), fewestAttempts(1), fewestAttempts(7)]).toEqual([3, 4, 6]);
});

test('pooling counts each run once, and claims no certainty from tasks that agree', () => {
  const runs = [
    { group: 'a', ...of(100, 100) },
    { group: 'b', ...of(0, 2) },
    { group: 'c', ...of(0, 0) },
  ];
  expect(pooledRate(runs, 0)).toMatchObject({ value: 0.5, n: 2 });
  const alike = ['a', 'b'].map((group) => ({ group, changed: of(5, 5), control: of(0, 5) }));
  const { low } = replayEffect(of(10), of(0));
  expect(pooledDifference(alike, 0)).toMatchObject({ value: 1, low: expect.closeTo(low!, 9) });
});

test('pooling holds its error rate when runs of a task are alike', () => {
  // A change helps half of the tasks and harms the others as much.
  const study = () =>
    Array.from({ length: 20 }, (_, task): Pair[] => {
      const shift = random() < 0.5 ? 0.3 : -0.3;
      const pair = () => ({ group: `${task}`, changed: draw(0.5 + shift), control: draw(0.5) });
      return [pair(), pair(), pair()];
    }).flat();
  expect(shareOf(400, () => pooledTest(study()) < 0.05)).toBeLessThan(0.07);
  expect(shareOf(200, () => pooledDifference(study(), 0).low! > 0)).toBeLessThan(0.06);
});
