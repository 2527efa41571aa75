export {
  cancelReviewRequest,
  reopenRun,
  requestReview,
  setExclusion,
  setPrecedent,
  undoReopening,
} from './curate-run';
export { claimDispute, holdDispute, listDisputes } from './disputes';
export { confirmRuling, submitRuling } from './submit-ruling';
