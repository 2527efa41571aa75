export { getRunFacets, listRuns } from './list-runs';
export { getOutline } from './outline';
export { getPartPage, getStep, listSteps } from '../steps/read-steps';
export { compareWithSuccess, findInRun, getPatterns, listSuccesses } from './reading-aids';
export { getImage, getRunContext, getRunView } from './run-view';
