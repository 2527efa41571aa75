export { claimRun } from './claim-run';
export { getAssignment } from './get-assignment';
export { getQueue } from './get-queue';
export { listOwnReviews } from './list-own-reviews';
export { saveDraft } from './save-draft';
export { skipRun } from './skip-run';
export { submitReview } from './submit-review';
