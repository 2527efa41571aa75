import { expect, test } from 'vitest';
import { answerProblems } from '../protocol/check-answer';
import { DEFAULT_POLICY } from '../protocol/policy';
import type { Draft } from './answer';
import { chooseVerdict, emptyDraft, markDecisive, toggleAlternative } from './edit-draft';
import { forSubmission } from './shown-fields';
import { DEFAULT_TAXONOMY } from './taxonomy-presets';

const draft = [7, 2].reduce(toggleAlternative, markDecisive(emptyDraft(), 4));
const sent = (given: Draft) => forSubmission(given, { as: 'review', parts: DEFAULT_POLICY });

test('alternatives are kept in order, and never hold the decisive step', () => {
  expect(toggleAlternative(draft, 4).alternatives).toEqual([2, 7]);
  expect(sent([2, 7].reduce(toggleAlternative, draft))).not.toHaveProperty('alternatives');
});

test('an alternative that becomes decisive changes places with the marked step', () => {
  expect(markDecisive(draft, 7)).toMatchObject({ steps: [7], alternatives: [2, 4] });
  expect(markDecisive(draft, 9)).toMatchObject({ steps: [9], alternatives: [2, 7] });
});

test.each(['compound', 'no_failure'] as const)('%s sets them aside, and loses none', (verdict) => {
  const changed = chooseVerdict(draft, verdict, 4);
  expect(sent(changed)).not.toHaveProperty('alternatives');
  expect(sent(markDecisive(changed, 4)).alternatives).toEqual([2, 7]);
});

test.each([
  [{ alternatives: [4] }, /cannot also be an alternative/],
  [{ alternatives: [11] }, /Step 11 is outside/],
  [{ verdict: 'compound' as const, steps: [4, 5] }, /Only a decisive verdict/],
])('%j is refused', (change, message) => {
  const context = { stepCount: 10, taxonomy: DEFAULT_TAXONOMY, as: 'ruling' as const };
  expect(answerProblems({ ...draft, ...change }, context)).toEqual([
    expect.stringMatching(message),
  ]);
});
