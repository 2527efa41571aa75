export { getAssignment } from './assignment';
export { claimRun, skipRun } from './claim-run';
export { listOwnReviews } from './list-own-reviews';
export { getQueue } from './queue';
export { saveDraft } from './save-draft';
export { submitReview } from './submit-review';
