import { sameData } from '../json';
import { answerFieldsSchema, type Draft } from './answer';
import { followSteps } from './edit-draft';
import { fieldsOf, valuesOf } from './field';
import type { Finding } from './finding';
import type { AnswerField } from './shown-fields';

interface Lettered {
  letter: string;
  answer: Draft;
}

function sameFinding(a: Finding, b: Finding): boolean {
  return sameData({ ...a, credit: undefined }, { ...b, credit: undefined });
}

/** Adds the reviews' findings to a ruling, credited, each once and in step order. */
export function mergeFindings(draft: Draft, reviews: Lettered[]): Draft {
  const findings = [
    ...draft.findings,
    ...reviews.flatMap(({ letter, answer }) =>
      answer.findings.map((finding) => ({ ...finding, credit: letter })),
    ),
  ].filter((finding, index, all) => all.findIndex((one) => sameFinding(one, finding)) === index);
  return { ...draft, findings: findings.sort((a, b) => a.step - b.step) };
}

/** The written fields that hold the adjudicator's own work: something that no review says. */
export function ownFields(draft: Draft, reviews: Lettered[]): AnswerField[] {
  const filled = (name: AnswerField): boolean =>
    valuesOf(answerFieldsSchema, { [name]: draft[name] }).some(({ value }) => `${value}`.trim());
  return fieldsOf(answerFieldsSchema)
    .filter(({ name, written }) => written && filled(name))
    .map(({ name }) => name)
    .filter((name) => !reviews.some(({ answer }) => sameData(answer[name], draft[name])));
}

/** Takes a review's answer as the ruling. Whatever the adjudicator wrote or edited stays. */
export function adoptReview(draft: Draft, review: Lettered, reviews: Lettered[]): Draft {
  const { answer } = review;
  const own = ownFields(draft, reviews);
  const theirs = reviews.flatMap((each) => each.answer.findings);
  const adopted: Draft = {
    ...answer,
    ...Object.fromEntries(own.map((name) => [name, draft[name]])),
    steps: answer.steps.toSorted((a, b) => a - b),
    findings: draft.findings.filter(
      (finding) => !finding.credit || !theirs.some((other) => sameFinding(other, finding)),
    ),
    aside: {
      rewrites: draft.aside?.rewrites,
      adoptedReason: own.includes('reason') ? draft.aside?.adoptedReason : answer.reason,
    },
  };
  const fitted = followSteps(adopted);
  return mergeFindings({ ...fitted, correction: fitted.correction ?? answer.correction }, [review]);
}
