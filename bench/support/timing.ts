import { quantile } from '@/lib/core/stats/bootstrap';

/** `share` is a fraction: 0.95 for the 95th percentile. */
export function percentile(sample: number[], share: number): number {
  const value = quantile(Float64Array.from(sample).sort(), share);
  if (value === null) throw new Error('Nothing was measured.');
  return value;
}

export function median(sample: number[]): number {
  return percentile(sample, 0.5);
}

export async function milliseconds(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Times `work` again and again, one at a time. The warm-up rounds are not counted. */
export async function timeRounds(
  rounds: number,
  work: () => unknown,
  warmUp = 1,
): Promise<number[]> {
  const times: number[] = [];
  for (let round = -warmUp; round < rounds; round++) {
    const time = await milliseconds(work);
    if (round >= 0) times.push(time);
  }
  return times;
}
