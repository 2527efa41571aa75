export { dequeueRuns } from './dequeue-runs';
export { excludeRuns } from './exclude-runs';
export { getRunFacets } from './get-run-facets';
export { listRuns } from './list-runs';
export { queueRuns } from './queue-runs';
export { spotCheckRuns } from './spot-check-runs';
