import { describe, expect, it } from 'vitest';
import { createEditor } from '@/components/answer/editor';
import { adoptReview } from '@/lib/core/labels/adopt-review';
import type { Draft } from '@/lib/core/labels/answer';
import { categoryName } from '@/lib/core/labels/compare-classes';
import { emptyDraft, markDecisive } from '@/lib/core/labels/edit-draft';
import { forSubmission } from '@/lib/core/labels/shown-fields';
import { DEFAULT_TAXONOMY, TAXONOMY_PRESETS } from '@/lib/core/labels/taxonomy-presets';
import { answerParts, rulingForm } from './answer-draft';

const parts = {
  ...{ findings: true, lifecycle: false, subgoals: false },
  ...{ criticalNodes: false, quality: false, correction: false },
};
const rules = { guidelineVersion: 1, taxonomy: DEFAULT_TAXONOMY, parts };
const at = (step: number, more: Partial<Draft> = {}) => ({
  ...markDecisive(emptyDraft(), step),
  ...more,
});

describe('undo in a ruling', () => {
  it("gives the whole draft back after another tab's was taken", () => {
    const editor = createEditor(rules, at(2));
    const form = rulingForm(editor);
    editor.getState().setDetails({ rationale: 'mine', disputeKind: 'slip' });
    const mine = form.read();
    const other = { answer: at(7), rationale: 'theirs', compoundUpheld: false };
    form.write(other);
    editor.getState().undo();
    expect(form.read()).toEqual(mine);
    editor.getState().redo();
    expect(form.read()).toEqual(other);
  });

  it('takes typing as one step, apart from a draft that arrives just after it', () => {
    const editor = createEditor(rules, at(2));
    const form = rulingForm(editor);
    for (const rationale of ['m', 'mi', 'mine']) editor.getState().setDetails({ rationale });
    form.write({ answer: at(2), rationale: 'a longer one' });
    editor.getState().undo();
    expect(form.read().rationale).toBe('mine');
    editor.getState().undo();
    expect(form.read().rationale).toBe('');
  });
});

describe('comparing two drafts', () => {
  const how = { ...rules, as: 'ruling' as const, actorAt: () => 'Planner' };

  it('finds no difference between a draft and its own submission', () => {
    const review = { letter: 'A', answer: at(3, { reason: 'Adopted words' }) };
    const draft = adoptReview(emptyDraft(), review, [review]);
    const stored = { ...forSubmission(draft, how), actor: 'Planner' };
    expect(answerParts(draft, false, how)).toEqual(answerParts(stored, true, how));
    expect(answerParts(draft, false, how).Why).toBe('Adopted words');
  });

  it('leaves out what the form keeps but does not show', () => {
    const hidden = at(3, { reason: 'Hidden', aside: { otherClass: { failureClass: 'other' } } });
    expect(answerParts(hidden, false, how)).toEqual(answerParts(at(3), false, how));
  });
});

it('names the category of a finding that was adopted from another taxonomy', () => {
  for (const { id } of TAXONOMY_PRESETS.flatMap(({ classes }) => classes))
    expect(categoryName({ category: id }, {})).not.toBe(id);
  expect(categoryName({ category: 'odd-one', sourceCategory: 'Odd one' }, {})).toBe('Odd one');
});
