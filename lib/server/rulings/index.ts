export { claimDispute } from './claim-dispute';
export { confirmRuling } from './confirm-ruling';
export { holdDispute } from './hold-dispute';
export { listDisputes } from './list-disputes';
export { reopenRun, undoReopening } from './reopen-run';
export { cancelReviewRequest, requestReview } from './request-review';
export { setExclusion } from './set-exclusion';
export { setPrecedent } from './set-precedent';
export { submitRuling } from './submit-ruling';
