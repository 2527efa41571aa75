import { createContext, useContext } from 'react';
import { createStore, useStore, type StoreApi } from 'zustand';
import type { FormRules } from '@/lib/core/api/reviews';
import type { Draft } from '@/lib/core/labels/answer';

export interface EditorState {
  form: FormRules;
  draft: Draft;
  /** The step whose correction is open for editing. */
  correcting: number | null;
  edit(change: (draft: Draft) => Draft): void;
  set(fields: Partial<Draft>): void;
  correct(step: number | null): void;
}

/** The answer being written, by an annotator or an adjudicator. */
export type Editor = StoreApi<EditorState>;

export function createEditor(form: FormRules, draft: Draft): Editor {
  return createStore<EditorState>((set) => ({
    form,
    draft,
    correcting: null,
    edit: (change) => set((state) => ({ draft: change(state.draft) })),
    set: (fields) => set((state) => ({ draft: { ...state.draft, ...fields } })),
    correct: (correcting) => set({ correcting }),
  }));
}

export const EditorContext = createContext<Editor | null>(null);

export function useEditor(): EditorState {
  const editor = useContext(EditorContext);
  if (!editor) throw new Error('This component needs an EditorContext.');
  return useStore(editor);
}
