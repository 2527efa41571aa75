export { getAssignment, listOwnReviews } from './assignment';
export { claimRun } from './claim-run';
export { getComments, saveComments } from './comments';
export { saveDraft } from './drafts';
export { getQueue } from './queue';
export { listSkips, skipRun } from './skips';
export { submitReview } from './submit-review';
