import type { Choice, Fitted } from './ranker';
import { softmax } from './sparse';

/** One distribution over steps from two sets of log chances. */
export function blend(
  linear: Float64Array,
  sequence: Float64Array,
  sequenceShare: number,
): Float64Array {
  const floored = (logChance = 0) => Math.max(logChance, -700);
  return softmax(
    linear.map(
      (here, at) => (1 - sequenceShare) * floored(here) + sequenceShare * floored(sequence[at]),
    ),
  );
}

const SHARES = [0, 0.25, 0.5, 0.75, 1];

/** The sequence model's share of the blend: the one with the least loss on the inner folds. */
export function chooseShare(failed: Choice[], linear: Fitted, sequence: Fitted): number {
  const losses = SHARES.map((share) =>
    failed.reduce((loss, { rows, right }) => {
      const [a, b] = [linear.heldOut.get(rows), sequence.heldOut.get(rows)];
      return a && b ? loss - Math.log(blend(a, b, share)[right] ?? 0) : loss;
    }, 0),
  );
  return SHARES[losses.indexOf(Math.min(...losses))] ?? 0;
}
