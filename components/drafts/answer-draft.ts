import { useEditor, type Editor } from '@/components/answer/editor';
import { useReader } from '@/components/trace/store/state';
import type { RulingDraft } from '@/lib/core/api/drafts';
import type { FormRules } from '@/lib/core/api/reviews';
import type { Draft } from '@/lib/core/labels/answer';
import { categoryName, className } from '@/lib/core/labels/compare-classes';
import type { FormSetting } from '@/lib/core/labels/field';
import { describeVerdict, LUCK_NAMES } from '@/lib/core/labels/names';
import { forSubmission } from '@/lib/core/labels/shown-fields';
import type { DraftParts } from './draft-differences';
import type { DraftForm } from './draft-sync';

function onEdits(editor: Editor): (onEdit: () => void) => () => void {
  return (onEdit) =>
    editor.subscribe((now, old) => {
      if (now.draft !== old.draft || now.details !== old.details) onEdit();
    });
}

/** The answer form as a draft. Taking another tab's draft can be undone like any edit. */
export function editorForm(editor: Editor): DraftForm<Draft> {
  return {
    read: () => editor.getState().draft,
    write: (draft) => editor.getState().replace(draft),
    subscribe: onEdits(editor),
  };
}

export function rulingForm(editor: Editor): DraftForm<RulingDraft> {
  return {
    read: () => ({ ...editor.getState().details, answer: editor.getState().draft }),
    write: ({ answer, ...details }) => editor.getState().replace(answer, details),
    subscribe: onEdits(editor),
  };
}

/** Every field, in a fixed order, so that no difference between two drafts goes unshown. */
function spellOut(value: unknown): string {
  if (Array.isArray(value)) return value.map(spellOut).join('\n');
  if (typeof value !== 'object' || value === null) return String(value ?? '');
  return Object.entries(value)
    .filter(([, field]) => field !== undefined)
    .sort(([a], [b]) => Number(b === 'step') - Number(a === 'step') || a.localeCompare(b))
    .map(([key, field]) => `${wordsOf(key)}: ${spellOut(field)}`)
    .join(', ');
}

function wordsOf(key: string): string {
  return key.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
}

interface Comparing extends Pick<FormRules, 'taxonomy'>, FormSetting {
  /** Who acts at a step. They are the responsible actor unless another is chosen. */
  actorAt(step: number): string | undefined;
}

/** What a draft would submit, as text. One that was `submitted` is that already. */
export function answerParts(draft: Draft, submitted: boolean, how: Comparing): DraftParts {
  const answer = submitted ? draft : forSubmission(draft, how);
  const { verdict, steps, failureClass, actor, shouldHave, reason, findings, luck, ...more } =
    answer;
  const { taxonomy: _id, sourceClass: _spelling, aside: _aside, ...rest } = more;
  const others = Object.entries(rest).map(([key, value]) => [
    wordsOf(key).replace(/^./, (first) => first.toUpperCase()),
    spellOut(value),
  ]);
  const named = findings.map((finding) => ({
    ...finding,
    category: categoryName(finding, answer, [how.taxonomy]),
  }));
  return {
    Verdict: verdict ? describeVerdict({ verdict, steps }) : '',
    Class: className(answer, [how.taxonomy]) ?? failureClass,
    'Responsible actor': actor || how.actorAt(steps[0] ?? 0),
    'What should have happened': shouldHave,
    Why: reason,
    Findings: spellOut(named),
    ...(Object.fromEntries(others) as DraftParts),
    Luck: luck?.map((flag) => LUCK_NAMES[flag]).join(', '),
  };
}

/** `answerParts` for the form and the run that are on screen. */
export function useAnswerParts(
  as: FormSetting['as'],
): (draft: Draft, submitted: boolean) => DraftParts {
  const { taxonomy, parts } = useEditor().form;
  const outline = useReader((state) => state.outline);
  const actorAt = (step: number): string | undefined => outline.get(step)?.actor;
  return (draft, submitted) => answerParts(draft, submitted, { as, taxonomy, parts, actorAt });
}
