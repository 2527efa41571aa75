export { getRunLabels, openRunLabels } from './run-labels';
export { listUnseenText, resolveUnseenText } from './unseen-text';
