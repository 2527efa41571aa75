export { exportReplays } from './export-replays';
export { importReplayOutcomes } from './import-replay-outcomes';
export { listReplays } from './list-replays';
