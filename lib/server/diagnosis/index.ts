export * from './get-constraints';
export * from './get-proposal';
export * from './list-trial-runs';
export * from './open-diagnosis';
export * from './save-constraints';
export * from './start-proposal';
export * from './try-constraints';
export * from './validate-constraints';
