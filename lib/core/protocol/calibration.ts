import { formatPercent, plural } from '../format';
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

type Standing = (typeof STANDINGS)[number];
type Score = { answered: number; correct: number; total: number };

/** Where someone stands in the training round. They and their leads are told the same. */
export function trainingStanding(
  roles: Role[],
  { answered, correct, total }: Score,
  passMark: number | null,
): Standing {
  // Leads and adjudicators can read the trusted labels, so they are not tested on them.
  if (can(roles, 'readLabels')) return 'exempt';
  if (total === 0) return 'no_training';
  if (answered < total) return 'training';
  if (passMark === null) return 'finished';
  return correct / total < passMark ? 'not_passed' : 'passed';
}

/**
 * The fewest matches that pass. It divides, as `trainingStanding` does, because multiplying can be
 * off by one: 0.28 * 25 is a little over 7.
 */
function matchesNeeded(total: number, passMark: number): number {
  let needed = 0;
  while (needed / total < passMark) needed++;
  return needed;
}

/** A trainee's progress, the pass mark and what follows from them. */
export function describeTraining(
  training: Score & { passMark: number | null; standing: Standing },
): string {
  const { answered, correct, total, passMark, standing } = training;
  const progress = `You have answered ${answered} of ${plural(total, 'training run')}, and ${correct} matched.`;
  if (passMark === null) return `${progress} There is no pass mark.`;
  const mark = `The pass mark is ${formatPercent(passMark)}, which takes ${plural(matchesNeeded(total, passMark), 'match', 'matches')}.`;
  if (standing === 'passed') return `${progress} ${mark} You have passed.`;
  if (standing === 'not_passed') return `${progress} ${mark} Ask a lead for more training runs.`;
  return `${progress} ${mark}`;
}
