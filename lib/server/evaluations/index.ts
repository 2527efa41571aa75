export {
  deleteEvaluation,
  downloadEvaluation,
  getEvaluation,
  listEvaluations,
} from './past-evaluations';
export { getPredictions, listMisses } from './predictions';
export { estimateEvaluation, listEvaluationMethods, startEvaluation } from './start-evaluation';
