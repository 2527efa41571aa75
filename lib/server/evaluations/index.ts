export { listEvaluationMethods } from './chosen-methods';
export {
  deleteEvaluation,
  downloadEvaluation,
  getEvaluation,
  listEvaluations,
} from './past-evaluations';
export { getPredictions, listMisses } from './predictions';
export { estimateEvaluation, listEvaluationFields, startEvaluation } from './start-evaluation';
