import { plural } from '../format';

/** Why a run of the project is not in a release. */
export const LEFT_OUT_REASONS = {
  awaitingReview: 'Awaiting review',
  awaitingAdjudication: 'Awaiting adjudication',
  notQueued: 'Not queued for review',
  excluded: 'Excluded',
} as const;
export type LeftOutReason = keyof typeof LEFT_OUT_REASONS;

export type LeftOut = Record<LeftOutReason, number>;

export function leftOutRows(leftOut: LeftOut): { reason: string; runs: number }[] {
  return (Object.keys(LEFT_OUT_REASONS) as LeftOutReason[])
    .map((key) => ({ reason: LEFT_OUT_REASONS[key], runs: leftOut[key] }))
    .filter(({ runs }) => runs > 0);
}

export function countLeftOut(leftOut: LeftOut): number {
  return leftOutRows(leftOut).reduce((sum, { runs }) => sum + runs, 0);
}

/** "30 runs left out: 2 awaiting review, 28 awaiting adjudication." */
export function describeLeftOut(leftOut: LeftOut): string {
  const rows = leftOutRows(leftOut);
  if (rows.length === 0) return 'No runs left out.';
  const reasons = rows.map(({ reason, runs }) => plural(runs, reason, reason).toLowerCase());
  return `${plural(countLeftOut(leftOut), 'run')} left out: ${reasons.join(', ')}.`;
}

export function easierRunsWarning(disputes: number): string {
  return `Leaving out ${plural(disputes, 'disputed run')} means that this release holds the easier runs, on which reviewers agreed.`;
}
