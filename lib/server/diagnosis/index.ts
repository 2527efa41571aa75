export { openDiagnosis } from './evidence';
export { getProposal, startProposal } from './constraints';
export { listTrialRuns, tryConstraints, validateConstraints } from './constraints';
