import fc from 'fast-check';
import { expect } from 'vitest';
import { seededRandom, shuffled } from '@/lib/core/random';
import type { BootstrapOptions } from '@/lib/core/stats/bootstrap';
import { allPairs, type StepUnit, type Unit } from '@/lib/core/stats/pairs';
import { statisticSchema, type Statistic } from '@/lib/core/stats/statistic';

/** One row a unit, one column a reviewer. */
export function units<T>(...rows: (T | null)[][]): Unit<T>[] {
  return rows.map((row) => unitOf(row));
}

export const ratingsArbitrary = fc.array(
  fc.array(fc.option(fc.integer({ min: 1, max: 5 })), { maxLength: 4 }),
  { maxLength: 25 },
);

/** Holds for every measure: a number or a reason, and the same bits in any order of runs. */
export function expectSoundMeasure(
  measure: (sample: StepUnit[], options: BootstrapOptions) => Statistic,
): void {
  fc.assert(
    fc.property(ratingsArbitrary, (rows) => {
      const sample = units(...rows).map((unit, at) => ({ ...unit, stepCount: 5 + (at % 7) }));
      const result = statisticSchema.parse(measure(sample, { resamples: 30 }));
      expect(result.value === null).toBe(result.reason !== undefined);
      expect(result.low ?? 0).toBeLessThanOrEqual(result.high ?? 0);
      expect(measure(shuffled(sample, seededRandom(1)), { resamples: 30 })).toEqual(result);
    }),
    { seed: 1, numRuns: 60 },
  );
}

/** One value a reviewer, with null for a gap. */
export function unitOf<T>(values: readonly (T | null)[]): Unit<T> {
  const given = values.filter((value) => value !== null);
  return { pairs: allPairs(given), raters: given.length };
}
