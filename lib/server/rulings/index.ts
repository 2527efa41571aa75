export { claimDispute, holdDispute } from './claim-dispute';
export { reopenRun, setExclusion, setPrecedent, undoReopening } from './curate-run';
export { listDisputes } from './list-disputes';
export { cancelReviewRequest, requestReview } from './request-review';
export { confirmRuling, submitRuling } from './submit-ruling';
