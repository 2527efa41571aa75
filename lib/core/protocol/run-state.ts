export const RUN_STATE_NAMES = {
  unqueued: 'Not queued',
  open: 'In review',
  disputed: 'Disputed',
  agreed: 'Agreed',
  single: 'Single review',
  ruled: 'Ruled',
  excluded: 'Excluded',
} as const;
export type RunState = keyof typeof RUN_STATE_NAMES;
export const RUN_STATES = Object.keys(RUN_STATE_NAMES) as RunState[];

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
