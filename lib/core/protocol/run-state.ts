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
