import fc from 'fast-check';
import { renderToStaticMarkup } from 'react-dom/server';
import { describe, expect, it } from 'vitest';
import { createStore } from 'zustand';
import { adoptReview, mergeFindings } from '@/lib/core/labels/adopt-review';
import {
  answerFieldsSchema,
  draftSchema,
  mentionedSteps,
  verdictSchema,
  type Draft,
} from '@/lib/core/labels/answer';
import * as edits from '@/lib/core/labels/edit-draft';
import { fieldsOf, type FormSetting } from '@/lib/core/labels/field';
import { forSubmission } from '@/lib/core/labels/shown-fields';
import { DEFAULT_TAXONOMY } from '@/lib/core/labels/taxonomy-presets';
import { ReaderContext } from '../trace/store/state';
import { AnswerForm } from './answer-form';
import { createEditor, EditorContext, type Editor } from './editor';

const PARTS = ['findings', 'lifecycle', 'subgoals', 'criticalNodes', 'quality', 'correction'];
const partsOf = (bits: number) =>
  Object.fromEntries(
    PARTS.map((part, at) => [part, Boolean((bits >> at) & 1)]),
  ) as FormSetting['parts'];
const open = (parts = partsOf(63), draft = edits.emptyDraft()) =>
  createEditor({ guidelineVersion: 1, taxonomy: DEFAULT_TAXONOMY, parts }, draft);

/** An imported review with every field filled. Each text is in «», so that it can be found. */
const everything = (letter: string, step: number) => {
  const text = (name: string) => `«${letter} ${name}»`;
  const answer = {
    ...{
      verdict: 'decisive' as const,
      steps: [step],
      failureClass: text('class'),
      taxonomy: 'other',
    },
    ...{ sourceClass: text('source'), actor: text('actor'), confidence: 'low' as const },
    ...{ shouldHave: text('should'), reason: text('reason'), processQuality: 2, outcomeQuality: 4 },
    luck: ['retries' as const],
    correction: { step, part: 0, text: text('rewrite') },
    subgoals: [{ name: text('subgoal'), from: 11, to: 12, met: true }],
    criticalNodes: [{ step: 13, kind: 'recovery' as const, sound: true }],
    findings: [
      {
        ...{ step: 14, category: text('category'), sourceCategory: text('spelling') },
        ...{ description: text('finding'), actor: text('culprit'), severity: 'minor' as const },
        ...{ spreadTo: [15], impactAt: 16, recoveredAt: 17, impact: 'high' as const },
        evidence: [{ quote: text('quote'), step: 18 }],
      },
    ],
  };
  return { letter, answer };
};
const REVIEWS = [
  everything('A', 1),
  everything('B', 2),
  {
    letter: 'C',
    answer: { ...edits.emptyDraft(), verdict: 'no_failure' as const, reason: '«C reason»' },
  },
];
const adopt = (index: number) => (draft: Draft) => adoptReview(draft, REVIEWS[index]!, REVIEWS);

const EDITS: Record<string, (draft: Draft, n: number, text: string) => Draft> = {
  mark: (draft, n) => edits.markDecisive(draft, n + 1),
  compound: (draft, n) => edits.toggleCompound(draft, n + 1),
  verdict: (draft, n) => edits.chooseVerdict(draft, verdictSchema.options[n]!, 3),
  reject: edits.clearVerdict,
  should: (draft, _, shouldHave) => ({ ...draft, shouldHave }),
  reason: (draft, _, reason) => ({ ...draft, reason }),
  confidence: (draft) => ({ ...draft, confidence: 'high' }),
  finding: (draft, n, description) => edits.addFinding(draft, { step: n + 1, description }),
  quote: (draft, n, quote) => edits.addQuote(draft, { step: n + 1, quote }),
  rewrite: (draft, part, text) =>
    draft.steps[0] ? edits.withRewrite(draft, { step: draft.steps[0], part, text }) : draft,
  adopt: (draft, n) => adopt(n % 3)(draft),
  merge: (draft) => mergeFindings(draft, REVIEWS),
};
const sequences = (...more: string[]) =>
  fc.array(fc.tuple(fc.constantFrom(...Object.keys(EDITS), ...more), fc.nat(3)), {
    maxLength: 16,
    size: 'max',
  });

function play(editor: Editor, sequence: [string, number][]) {
  for (const [at, [name, n]] of sequence.entries()) {
    if (name === 'undo' || name === 'redo') editor.getState()[name]();
    else editor.getState().edit((draft) => EDITS[name]!(draft, n, `«typed ${at}»`));
  }
  return editor.getState().draft;
}

const reader = createStore(() => ({
  current: 1,
  run: { stepCount: 20 },
  actors: [],
  outline: new Map(),
}));
const render = (draft: Draft, { as, parts }: FormSetting) =>
  renderToStaticMarkup(
    <ReaderContext value={reader as never}>
      <EditorContext value={open(parts, draft)}>
        <AnswerForm as={as} />
      </EditorContext>
    </ReaderContext>,
  );
const texts = (markup: string) => [...new Set(markup.match(/«.*?»/g))].sort();
const ticked = (markup: string, group: string) =>
  markup
    .split(`aria-label="${group}"`)
    .slice(1)
    .filter((rest) => rest.split('</div>')[0]!.includes(' checked=""')).length;

describe('the form', () => {
  it.each(['review', 'ruling'] as const)(
    'of a %s submits what it shows, whichever parts are on',
    (as) => {
      for (let bits = 0; bits < 2 ** PARTS.length; bits++) {
        const setting = { as, parts: partsOf(bits) };
        const property = fc.property(sequences('undo', 'redo'), (sequence) => {
          // As the server would give it back after a reload.
          const draft = draftSchema.parse(
            JSON.parse(JSON.stringify(play(open(setting.parts), sequence))),
          );
          const [markup, sent] = [render(draft, setting), forSubmission(draft, setting)];
          expect(texts(markup)).toEqual(texts(JSON.stringify(sent)));
          expect(sent).not.toHaveProperty('aside');
          expect(ticked(markup, 'Confidence')).toBe(sent.confidence ? 1 : 0);
          expect(ticked(markup, 'Process quality')).toBe(sent.processQuality ? 1 : 0);
          expect(ticked(markup, 'Severity')).toBe(
            sent.findings.filter((each) => each.severity).length,
          );
          expect(markup.match(/Recovered at <button/g) ?? []).toHaveLength(
            sent.findings.filter((each) => each.recoveredAt).length,
          );
        });
        fc.assert(property, { seed: bits, numRuns: 6 });
      }
    },
  );

  it('says in its folded lines all that the folded controls hold', () => {
    const setting = { as: 'ruling' as const, parts: partsOf(63) };
    const draft = adopt(0)(edits.emptyDraft());
    const lines = render(draft, setting).match(/<button[^>]*aria-expanded="false".*?<\/button>/g)!;
    const { findings, subgoals } = forSubmission(draft, setting);
    // A category from an unknown taxonomy goes by the source's spelling.
    const held = texts(JSON.stringify({ findings, subgoals })).filter(
      (text) => text !== '«A category»',
    );
    expect(texts(lines.join())).toEqual(held);
    for (const fact of [
      ...['high impact', 'minor', 'spread to 15', 'outcome at 16', 'recovered at 17'],
      ...['steps 11 to 12: met', 'Step 13, Recovery attempt: sound'],
      'process 2/5 · outcome 4/5 · Retries hid a bad plan',
    ])
      expect(lines.join()).toContain(fact);
  });

  it('undoes any edits back to the start, and redoes them', () => {
    const property = fc.property(sequences(), (sequence) => {
      const editor = open();
      const end = play(editor, sequence);
      expect(
        play(
          editor,
          sequence.map(() => ['undo', 0]),
        ),
      ).toEqual(edits.emptyDraft());
      expect(
        play(
          editor,
          sequence.map(() => ['redo', 0]),
        ),
      ).toEqual(end);
    });
    fc.assert(property, { seed: 1 });
  });

  it('loses no typed text to a change of verdict or step, nor to Adopt', () => {
    const moves = fc.tuple(
      fc.constantFrom('mark', 'compound', 'verdict', 'reject', 'adopt', 'merge'),
      fc.nat(3),
    );
    const typed = (draft: Draft) =>
      texts(JSON.stringify(draft)).filter((text) => text.includes('typed'));
    const property = fc.property(sequences(), fc.array(moves), (sequence, after) => {
      const editor = open();
      const before = typed(play(editor, sequence));
      expect(typed(play(editor, after))).toEqual(before);
    });
    fc.assert(property, { seed: 2, numRuns: 300 });
  });

  it('drops an adopted explanation with the answer that it explains, unless it was edited', () => {
    const sent = (draft: Draft) => forSubmission(draft, { as: 'ruling', parts: partsOf(0) });
    const adopted = adopt(0)(edits.emptyDraft());
    expect(sent(adopted).reason).toBe('«A reason»');
    expect(sent(edits.markDecisive(adopted, 1)).reason).toBe('«A reason»');
    expect(sent(edits.markDecisive(adopted, 5)).reason).toBeUndefined();
    expect(sent(edits.chooseVerdict(adopted, 'no_failure', 1)).reason).toBeUndefined();
    expect(sent(edits.markDecisive({ ...adopted, reason: 'Mine' }, 5)).reason).toBe('Mine');
    expect(sent(adopt(1)(adopted))).toMatchObject({
      reason: '«B reason»',
      shouldHave: '«B should»',
    });
  });

  it('takes no undo while it is being submitted', () => {
    const editor = open();
    const draft = play(editor, [['mark', 1]]);
    editor.setState({ frozen: true });
    expect(play(editor, [['undo', 0]])).toBe(draft);
  });
});

describe('the description of the fields', () => {
  it('covers every field at every depth', () => {
    const check = (schema: Parameters<typeof fieldsOf>[0]) => {
      const fields = fieldsOf(schema);
      expect(fields.map(({ name }) => name)).toEqual(Object.keys(schema.shape));
      for (const { name, holds, inner } of fields) {
        expect(holds === 'fields', name).toBe(inner !== undefined);
        if (inner) check(inner);
      }
    };
    check(answerFieldsSchema);
  });

  it('names every step number and no other number', () => {
    const steps = mentionedSteps(everything('A', 9).answer).sort((a, b) => a - b);
    expect(steps).toEqual([9, 9, 11, 12, 13, 14, 15, 16, 17, 18]);
  });
});
