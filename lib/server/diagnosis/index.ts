export { openDiagnosis } from './evidence';
export { getProposal, startProposal } from './propose-constraints';
export { listTrialRuns, tryConstraints, validateConstraints } from './try-constraints';
