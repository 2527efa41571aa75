import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seededRandom, shuffled } from '../random';
import { drawSample, type Candidate, type SampleDesign } from './sample';

const candidates = fc
  .array(fc.constantFrom('a', 'a', 'a', 'b', 'c', null), { maxLength: 80, size: 'max' })
  .map((values) => values.map((value, at) => ({ id: `run-${at}`, stratum: [value] })));
const designs = fc.record<SampleDesign>({
  seed: fc.nat(),
  size: fc.integer({ min: 1, max: 90 }),
  allocation: fc.constantFrom('proportional', 'equal'),
});
const holds = (check: (runs: Candidate[], design: SampleDesign) => void) =>
  fc.assert(fc.property(candidates, designs, check), { seed: 1, numRuns: 300 });

test('the same seed and runs give the same sample, in whatever order the runs come', () => {
  holds((runs, design) => {
    const reordered = shuffled(runs, seededRandom(design.seed));
    expect(drawSample(reordered, design)).toEqual(drawSample(runs, design));
  });
});

test('a sample has as many different runs as were asked for, or all that there are', () => {
  holds((runs, design) => {
    const { sample } = drawSample(runs, design);
    expect(new Set(sample).size).toBe(Math.min(design.size, runs.length));
    expect(sample).toHaveLength(new Set(sample).size);
  });
});

test('in proportion, each stratum is within one run of its share', () => {
  holds((runs, design) => {
    const { sample, strata } = drawSample(runs, { ...design, allocation: 'proportional' });
    for (const { population, drawn } of strata) {
      expect(Math.abs(drawn - (population * sample.length) / runs.length)).toBeLessThan(1);
    }
  });
});

test('in equal numbers, only an exhausted stratum is more than one run behind another', () => {
  holds((runs, design) => {
    const { strata } = drawSample(runs, { ...design, allocation: 'equal' });
    const most = Math.max(...strata.map(({ drawn }) => drawn));
    for (const { population, drawn } of strata) {
      expect(drawn).toBeGreaterThanOrEqual(Math.min(population, most - 1));
    }
  });
});

test('over many seeds every run is drawn about equally often', () => {
  const runs = Array.from({ length: 10 }, (_, at) => ({ id: `run-${at}`, stratum: [] }));
  const drawn = Array.from(
    { length: 2000 },
    (_, seed) => drawSample(runs, { seed, size: 3, allocation: 'proportional' }).sample,
  ).flat();
  // 600 expected, with a standard deviation of 20.
  for (const run of runs) {
    expect(Math.abs(drawn.filter((each) => each === run).length - 600)).toBeLessThan(70);
  }
});
