export const DISPUTE_REASON_NAMES = {
  verdict: 'Verdict',
  step: 'Step',
  class: 'Class',
  compound: 'Compound',
  process_quality: 'Process quality',
  outcome_quality: 'Outcome quality',
  critical_node: 'Critical node',
  spot_check: 'Spot check',
  reopened: 'Reopened',
} as const;
export type DisputeReason = keyof typeof DISPUTE_REASON_NAMES;
