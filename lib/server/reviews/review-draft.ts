import type { StoredDraft } from '@/lib/core/api/draft-fields';
import { sameData } from '@/lib/core/json';
import { draftSchema, type Draft } from '@/lib/core/labels/answer';
import type { Db, Row } from '../platform/db';

export async function submittedReview(db: Db, held: Row.Assignment): Promise<Row.Review | null> {
  if (held.state !== 'submitted') return null;
  return db.review.findFirst({ where: { runId: held.runId, userId: held.userId } });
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
