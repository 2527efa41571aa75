import type { Editor } from '@/components/answer/editor';
import { recordEdit } from '@/components/answer/history';
import type { Draft } from '@/lib/core/labels/answer';
import { className } from '@/lib/core/labels/compare-classes';
import { followSteps } from '@/lib/core/labels/edit-draft';
import { describeVerdict, LUCK_NAMES } from '@/lib/core/labels/names';
import type { Taxonomy } from '@/lib/core/labels/taxonomy';
import type { DraftParts } from './draft-differences';
import type { DraftForm } from './draft-sync';

/** The answer form as a draft. Taking another tab's draft can be undone like any edit. */
export function editorForm(editor: Editor): DraftForm<Draft> {
  return {
    read: () => editor.getState().draft,
    write: (given) =>
      editor.setState(({ draft: before, history }) => {
        const draft = followSteps(given);
        return { draft, history: recordEdit(history, before, draft, Date.now()) };
      }),
    subscribe: (onEdit) => editor.subscribe((now, old) => now.draft === old.draft || onEdit()),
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

export function answerParts(answer: Draft, taxonomy: Taxonomy): DraftParts {
  const { verdict, steps, failureClass, taxonomy: _id, shouldHave, luck, ...rest } = answer;
  const others = Object.entries(rest).map(([key, value]) => [
    wordsOf(key).replace(/^./, (first) => first.toUpperCase()),
    spellOut(value),
  ]);
  return {
    Verdict: verdict ? describeVerdict({ verdict, steps }) : '',
    Class: className(answer, [taxonomy]) ?? failureClass,
    'What should have happened': shouldHave,
    ...(Object.fromEntries(others) as DraftParts),
    Luck: luck?.map((flag) => LUCK_NAMES[flag]).join(', '),
  };
}
