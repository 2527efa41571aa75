import { createContext, useContext } from 'react';
import { createStore, useStore, type StoreApi } from 'zustand';
import type { FormRules } from '@/lib/core/api/reviews';
import type { Draft } from '@/lib/core/labels/answer';

export interface EditorState {
  form: FormRules;
  draft: Draft;
  /** The step whose correction is open for editing. */
  correcting: number | null;
  /** The correction has been asked for, and has yet to take the focus. */
  correctionWanted: boolean;
  /** The answer is on its way to the server, so `edit` and `set` do nothing. */
  frozen: boolean;
  edit(change: (draft: Draft) => Draft): void;
  set(fields: Partial<Draft>): void;
  correct(step: number | null): void;
  correctionFocused(): void;
}

/** The answer being written, by an annotator or an adjudicator. */
export type Editor = StoreApi<EditorState>;

export function createEditor(form: FormRules, draft: Draft): Editor {
  return createStore<EditorState>((set, get) => ({
    form,
    draft,
    correcting: null,
    correctionWanted: false,
    frozen: false,
    edit: (change) => set((state) => (state.frozen ? state : { draft: change(state.draft) })),
    set: (fields) => get().edit((now) => ({ ...now, ...fields })),
    correct: (correcting) => set({ correcting, correctionWanted: correcting !== null }),
    correctionFocused: () => set({ correctionWanted: false }),
  }));
}

/**
 * Does the work that ends an answer, such as submitting it. An edit made meanwhile would be shown and
 * never stored, so the editor takes none unless the work fails.
 */
export async function closeEditor(editor: Editor, work: () => Promise<void>): Promise<void> {
  editor.setState({ frozen: true });
  try {
    await work();
  } catch (error) {
    editor.setState({ frozen: false });
    throw error;
  }
}

export const EditorContext = createContext<Editor | null>(null);

export function useEditor(): EditorState {
  const editor = useContext(EditorContext);
  if (!editor) throw new Error('This component needs an EditorContext.');
  return useStore(editor);
}
