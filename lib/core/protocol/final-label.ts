import type { Answer } from '../labels/answer';
import type { Label, Origin } from '../labels/label';

/** A review or a ruling, as far as the final label needs it. */
export interface Opinion {
  reviewerKey: string;
  origin: Origin;
  /** The data set, or the project for a member's work. */
  source: string;
  assisted: boolean;
  answer: Answer;
}

export function ruledLabel({ answer, origin, source, assisted }: Opinion): Label {
  return { ...answer, kind: 'final', origin, source, ...(assisted && { assisted }) };
}

/**
 * The answer of reviews that agree, given in order of submission: the step and text of the one
 * with the earliest step, and everyone's findings.
 */
export function agreedLabel(reviews: [Opinion, ...Opinion[]]): Label {
  const stepOf = (review: Opinion): number => review.answer.steps[0] ?? 0;
  const earliest = reviews.reduce((best, next) => (stepOf(next) < stepOf(best) ? next : best));
  // A data set that gives no class should not erase the class that another reviewer gave.
  const { failureClass, taxonomy, sourceClass } = (
    [earliest, ...reviews].find((review) => review.answer.failureClass) ?? earliest
  ).answer;
  return {
    ...ruledLabel({ ...earliest, assisted: reviews.every((review) => review.assisted) }),
    failureClass,
    taxonomy,
    sourceClass,
    findings: reviews.flatMap(({ answer, reviewerKey }) =>
      answer.findings.map((finding) => ({ ...finding, credit: reviewerKey })),
    ),
  };
}
