import type { Estimator } from './bootstrap';
import type { Statistic } from './statistic';

const NORMAL_975 = 1.959964;

/**
 * A coefficient between -1 and 1 with its 95% jackknife interval, taken on Fisher's z scale so that
 * it stays within those bounds. The sample holds `counts[i]` items of kind `i`, and costs one
 * estimate a kind. Null where the jackknife has no spread to measure.
 */
export function jackknifeCoefficient(counts: number[], estimate: Estimator): Statistic | null {
  const weights = Int32Array.from(counts);
  const value = estimate(weights);
  if (value === null) return null;
  let n = 0;
  let sum = 0;
  let squares = 0;
  counts.forEach((count, kind) => {
    weights[kind] = count - 1;
    const shift = (estimate(weights) ?? NaN) - value;
    weights[kind] = count;
    n += count;
    sum += count * shift;
    squares += count * shift * shift;
  });
  const error = Math.sqrt(((n - 1) / n) * (squares - (sum * sum) / n));
  const margin = (NORMAL_975 * error) / (1 - value * value);
  if (!(margin > 0 && margin < Infinity)) return null;
  const z = Math.atanh(value);
  return { value, low: Math.tanh(z - margin), high: Math.tanh(z + margin), n };
}
