/** The ways in which a rerun can start. docs/replay.md describes each. */
export const ARMS = ['corrected', 'control', 'search', 'repair', 'restart', 'random'] as const;
export type Arm = (typeof ARMS)[number];

/** These two arms test a final label's correction, and are named by its replay's id. */
export const testsLabel = (arm: Arm): boolean => arm === 'corrected' || arm === 'control';
