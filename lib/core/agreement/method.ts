import { z } from 'zod';
import { DEFAULT_RESAMPLES, DEFAULT_SEED } from '../stats/bootstrap';

export const methodSchema = z.object({ seed: z.number(), resamples: z.number() });
export type Method = z.infer<typeof methodSchema>;

export const LARGE_SAMPLE = 5000;

/**
 * A bound's simulation error shrinks with the square root of both the resamples and the sample, so
 * a large sample is more exact with 500 resamples than one of 1,000 items is with 2,000.
 */
export function methodFor(items: number): Method {
  return { seed: DEFAULT_SEED, resamples: items > LARGE_SAMPLE ? 500 : DEFAULT_RESAMPLES };
}
