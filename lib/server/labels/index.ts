export { getRunLabels } from './get-run-labels';
export { openRunLabels } from './open-run-labels';
