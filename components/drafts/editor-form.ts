import type { Draft } from '@/lib/core/labels/answer';
import { followSteps } from '@/lib/core/labels/edit-draft';
import type { Editor } from '../answer/editor';
import { recordEdit } from '../answer/history';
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
