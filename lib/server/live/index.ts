export { appendLiveSteps } from './append-live-steps';
export { closeLiveRun } from './close-live-run';
export { getLiveRun } from './get-live-run';
export { listLiveRuns } from './list-live-runs';
export { openLiveRun } from './open-live-run';
export { receiveSpans } from './otlp/receive-spans';
export { watchLiveRuns } from './watch-live-runs';
