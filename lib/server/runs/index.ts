export { getRunFacets, listRuns } from './list-runs';
export { getOutline, getPartPage, getStep, listSteps } from '../steps/read-steps';
export { compareWithSuccess, findInRun, getPatterns, listSuccesses } from './reading-aids';
export { getImage, getRunContext, getRunView } from './run-view';
