export { getAssignment, listOwnReviews } from './assignment';
export { claimRun, skipRun } from './claim-run';
export { saveDraft } from './drafts';
export { getQueue } from './queue';
export { submitReview } from './submit-review';
