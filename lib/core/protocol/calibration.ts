import type { Draft } from '../labels/answer';

type Placed = Pick<Draft, 'verdict' | 'steps'>;

/** A calibration review is right when it gives the trusted verdict and steps, within tolerance. */
export function matchesTrusted(answer: Placed, trusted: Placed, tolerance: number): boolean {
  const covers = (a: number[], b: number[]): boolean =>
    a.every((step) => b.some((other) => Math.abs(step - other) <= tolerance));
  return (
    answer.verdict === trusted.verdict &&
    covers(answer.steps, trusted.steps) &&
    covers(trusted.steps, answer.steps)
  );
}
