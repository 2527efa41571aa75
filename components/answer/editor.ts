import {
  createContext,
  useContext,
  useEffectEvent,
  useLayoutEffect,
  useRef,
  type RefObject,
} from 'react';
import { createStore, useStore, type StoreApi } from 'zustand';
import type { FormRules } from '@/lib/core/api/reviews';
import { sameData } from '@/lib/core/json';
import type { Draft } from '@/lib/core/labels/answer';
import { addFinding, addQuote, followSteps } from '@/lib/core/labels/edit-draft';
import type { Evidence } from '@/lib/core/labels/finding';
import { NO_HISTORY, recordEdit, redone, undone, type History } from './history';

export interface EditorState {
  form: FormRules;
  draft: Draft;
  /** The step whose correction is open for editing. */
  correcting: number | null;
  /** The name of a text field that has been opened, and has yet to take the focus. */
  wanted: string | null;
  history: History;
  /** The answer is being submitted, so edits are ignored. */
  frozen: boolean;
  edit(change: (draft: Draft) => Draft): void;
  set(fields: Partial<Draft>): void;
  correct(step: number | null): void;
  /** Gives the focus to a text field as soon as it is drawn. */
  want(name: string | null): void;
  undo(): void;
  redo(): void;
}

/** The answer being written, by an annotator or an adjudicator. */
export type Editor = StoreApi<EditorState>;

export function createEditor(form: FormRules, draft: Draft): Editor {
  return createStore<EditorState>((set, get) => ({
    form,
    draft: followSteps(draft),
    correcting: null,
    wanted: null,
    history: NO_HISTORY,
    frozen: false,
    edit(change) {
      const { frozen, draft: before, history } = get();
      const after = frozen ? before : change(before);
      if (sameData(before, after)) return;
      set({ draft: after, history: recordEdit(history, before, after, Date.now()) });
    },
    set: (fields) => get().edit((now) => ({ ...now, ...fields })),
    correct: (correcting) => set({ correcting, wanted: correcting === null ? null : 'correction' }),
    want: (wanted) => set((state) => (state.frozen ? state : { wanted })),
    undo: () => set((state) => (state.frozen ? state : undone(state))),
    redo: () => set((state) => (state.frozen ? state : redone(state))),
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

/**
 * The ref of a text field that takes the focus when the editor wants it by name. `autoFocus` would
 * not do: a field is also drawn after a reload or a scroll, and would then take J and K as text.
 */
export function useOpenedField<T extends HTMLElement>(
  name: string,
  onFocused?: (element: T) => void,
): RefObject<T | null> {
  const { wanted, want } = useEditor();
  const ref = useRef<T>(null);
  const take = useEffectEvent(() => {
    if (!ref.current) return;
    want(null);
    ref.current.focus();
    onFocused?.(ref.current);
  });
  useLayoutEffect(() => {
    if (wanted === name) take();
  }, [wanted, name]);
  return ref;
}

/** Adds a finding on a step, or a quote to its latest one, and goes to that finding's text. */
export function openFinding({ edit, want }: EditorState, step: number, quote?: Evidence): void {
  let index = -1;
  edit((draft) => {
    const next = quote ? addQuote(draft, { ...quote, step }) : addFinding(draft, { step });
    index = next.findings.findLastIndex((finding) => finding.step === step);
    return next;
  });
  want(`finding ${index}`);
}
