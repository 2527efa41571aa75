import { useEffectEvent, useLayoutEffect, useRef, type RefObject } from 'react';
import { addFinding, addQuote } from '@/lib/core/labels/edit-draft';
import type { Evidence } from '@/lib/core/labels/finding';
import { useEditor, type EditorState } from './editor';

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
