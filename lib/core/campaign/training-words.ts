import type { Training } from '../api/calibration';
import { formatPercent, plural } from '../format';

/** The fewest matches that pass. It divides as the rule does: 0.28 * 25 is a little over 7. */
function matchesNeeded(total: number, passMark: number): number {
  let needed = 0;
  while (needed / total < passMark) needed++;
  return needed;
}

/** A trainee's progress, the pass mark and what follows from them. */
export function describeTraining(training: Omit<Training, 'items'>): string {
  const { answered, correct, total, passMark, standing } = training;
  const progress = `You have answered ${answered} of ${plural(total, 'training run')}, and ${correct} matched.`;
  if (passMark === null) return `${progress} There is no pass mark.`;
  const mark = `The pass mark is ${formatPercent(passMark)}, which takes ${plural(matchesNeeded(total, passMark), 'match', 'matches')}.`;
  if (standing === 'passed') return `${progress} ${mark} You have passed.`;
  if (standing === 'not_passed') return `${progress} ${mark} Ask a lead for more training runs.`;
  return `${progress} ${mark}`;
}
