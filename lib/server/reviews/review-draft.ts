import type { StoredDraft } from '@/lib/core/api/draft-fields';
import { sameData } from '@/lib/core/json';
import { draftSchema, type Draft } from '@/lib/core/labels/answer';
import { labelsOn, ownReviews, type Viewer } from '../labels/visibility';
import type { Row } from '../platform/db';

export async function submittedReview(
  viewer: Viewer,
  held: Row.Assignment,
): Promise<Row.Review | null> {
  if (held.state !== 'submitted') return null;
  return (await labelsOn(viewer.db, ownReviews(viewer), [held.runId]))[0] ?? null;
}

/** A review's draft is kept on its assignment, so that one statement saves it and renews the lease. */
export function reviewDraft(
  held: Row.Assignment,
  review: Row.Review | null,
): StoredDraft<Draft | null> {
  return {
    draft: draftSchema.nullable().parse(held.draft),
    user: held.userId,
    version: held.draftVersion,
    tab: held.draftTab,
    submitted: review !== null && sameData(held.draft, review.answer),
  };
}

/** Changes to a submitted review that were saved as a draft and not submitted. */
export function unsubmittedRevision(held: Row.Assignment, review: Row.Review | null): Draft | null {
  const { draft, submitted } = reviewDraft(held, review);
  return review && !submitted ? draft : null;
}
