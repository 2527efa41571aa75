import type { Draft } from '../labels/answer';
import { can, type Role } from './permissions';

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

export const STANDINGS = [
  'exempt',
  'no_training',
  'training',
  'finished',
  'passed',
  'not_passed',
] as const;

/** Where someone stands in the training round. They and their leads are told the same. */
export function trainingStanding(
  roles: Role[],
  { answered, correct, total }: { answered: number; correct: number; total: number },
  passMark: number | null,
): (typeof STANDINGS)[number] {
  // Leads and adjudicators can read the trusted labels, so they are not tested on them.
  if (can(roles, 'readLabels')) return 'exempt';
  if (total === 0) return 'no_training';
  if (answered < total) return 'training';
  if (passMark === null) return 'finished';
  return correct / total < passMark ? 'not_passed' : 'passed';
}
