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
import {
  NO_HISTORY,
  recordEdit,
  recordStep,
  redone,
  undone,
  type History,
  type RulingDetails,
  type Snapshot,
} from './history';

export interface EditorState extends Snapshot {
  form: FormRules;
  /** The step whose correction is open for editing. */
  correcting: number | null;
  /** The name of a text field that has been opened, and has yet to take the focus. */
  wanted: string | null;
  /** The name of the one finding, subgoal or other item whose controls are shown. */
  unfolded: string | null;
  history: History;
  /** The answer is being submitted, so edits are ignored. */
  frozen: boolean;
  /** Changes the answer, and with it any of a ruling's details, as one step to undo. */
  edit(change: (draft: Draft) => Draft, details?: Partial<RulingDetails>): void;
  set(fields: Partial<Draft>): void;
  setDetails(fields: Partial<RulingDetails>): void;
  /** Puts another tab's work in place of everything here, as one step to undo. */
  replace(draft: Draft, details?: RulingDetails): void;
  correct(step: number | null): void;
  /** Gives the focus to a text field as soon as it is drawn, and unfolds the item of that name. */
  want(name: string | null): void;
  unfold(name: string | null): void;
  undo(): void;
  redo(): void;
}

/** The answer being written, by an annotator or an adjudicator. */
export type Editor = StoreApi<EditorState>;

const NO_DETAILS: RulingDetails = { rationale: '' };

export function createEditor(form: FormRules, draft: Draft, details = NO_DETAILS): Editor {
  return createStore<EditorState>((set, get) => ({
    form,
    draft: followSteps(draft),
    details,
    correcting: null,
    wanted: null,
    unfolded: null,
    history: NO_HISTORY,
    frozen: false,
    edit(change, fields) {
      const now = get();
      if (now.frozen) return;
      const after = { draft: change(now.draft), details: { ...now.details, ...fields } };
      if (sameData({ draft: now.draft, details: now.details }, after)) return;
      set({ ...after, history: recordEdit(now.history, now, after, Date.now()) });
    },
    setDetails: (fields) => get().edit((now) => now, fields),
    replace: (given, details = NO_DETAILS) =>
      set((now) => ({ draft: followSteps(given), details, history: recordStep(now.history, now) })),
    set: (fields) => get().edit((now) => ({ ...now, ...fields })),
    correct: (correcting) => set({ correcting, wanted: correcting === null ? null : 'correction' }),
    want: (wanted) =>
      set((state) => (state.frozen ? state : { wanted, unfolded: wanted ?? state.unfolded })),
    unfold: (unfolded) => set({ unfolded }),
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

type TextBox = HTMLInputElement | HTMLTextAreaElement;

/** A browser starts the caret before any text that the person did not type in this visit. */
export function focusAtEnd(box: TextBox | null): void {
  box?.focus();
  box?.setSelectionRange(box.value.length, box.value.length);
}

/**
 * The ref of a text field that takes the focus when the editor wants it by name. `autoFocus` would
 * not do: a field is also drawn after a reload or a scroll, and would then take J and K as text.
 */
export function useOpenedField<T extends TextBox>(
  name: string,
  onFocused?: (element: T) => void,
): RefObject<T | null> {
  const { wanted, want } = useEditor();
  const ref = useRef<T>(null);
  const take = useEffectEvent(() => {
    if (!ref.current) return;
    want(null);
    focusAtEnd(ref.current);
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
