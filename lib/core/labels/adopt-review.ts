import { sameData } from '../same-data';
import type { Draft } from './answer';
import type { Finding } from './finding';

interface Lettered {
  letter: string;
  answer: Draft;
}

/** Adds the reviews' findings to a ruling, credited, each once and in step order. */
export function mergeFindings(draft: Draft, reviews: Lettered[]): Draft {
  const uncredited = (finding: Finding): Finding => ({ ...finding, credit: undefined });
  const findings = [
    ...draft.findings,
    ...reviews.flatMap(({ letter, answer }) =>
      answer.findings.map((finding) => ({ ...finding, credit: letter })),
    ),
  ].filter(
    (finding, index, all) =>
      all.findIndex((other) => sameData(uncredited(other), uncredited(finding))) === index,
  );
  return { ...draft, findings: findings.sort((a, b) => a.step - b.step) };
}

/** Takes a review's whole answer as the ruling, keeping the adjudicator's own findings. */
export function adoptReview(draft: Draft, review: Lettered): Draft {
  const own = draft.findings.filter((finding) => !finding.credit);
  return mergeFindings({ ...review.answer, findings: own }, [review]);
}
