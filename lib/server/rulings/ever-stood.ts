import type { Row } from '../platform/db';

/** Tells an earlier ruling from a proposal that was replaced, since both are `superseded`. */
export function everStood(ruling: Row.Ruling, reviews: Row.Review[]): boolean {
  const { userId, confirmedBy, unconfirmed, createdAt } = ruling;
  if (userId === null || confirmedBy !== null || unconfirmed) return true;
  return !reviews.some((review) => review.userId === userId && review.submittedAt <= createdAt);
}
