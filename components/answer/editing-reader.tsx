import { useMemo, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { useShallow } from 'zustand/shallow';
import { CommentedReader } from '@/components/comments/commented-reader';
import type { ReaderProps } from '@/components/trace/reader';
import { Button } from '@/components/ui/button';
import { markDecisive, toggleAlternative, toggleCompound } from '@/lib/core/labels/edit-draft';
import { drawAnswer, drawTogether, type Drawing, type Drawn } from './annotate';
import { StepCorrection } from './correction';
import { EditorContext, openFinding, useEditor, type Editor, type EditorState } from './editor';

const SMALL = { size: 'sm', className: 'h-6!' } as const;

/** The buttons in a step's heading. */
function StepActions({ step }: { step: number }): ReactNode {
  const editor = useEditor();
  const { draft, form, edit } = editor;
  const marked = draft.steps.includes(step);
  return (
    <>
      {form.parts.findings && (
        <Button {...SMALL} onClick={() => openFinding(editor, step)}>
          Add finding
        </Button>
      )}
      {draft.verdict === 'decisive' && !marked && (
        <Button
          {...SMALL}
          className="h-6! aria-pressed:border-mark aria-pressed:bg-mark-soft aria-pressed:text-mark"
          aria-pressed={draft.alternatives?.includes(step) ?? false}
          title="As defensible as the decisive step (Shift D)"
          onClick={() => edit((now) => toggleAlternative(now, step))}
        >
          Alternative
        </Button>
      )}
      {draft.verdict === 'compound' ? (
        <Button {...SMALL} onClick={() => edit((now) => toggleCompound(now, step))}>
          {marked ? 'Remove from compound' : 'Add to compound'}
        </Button>
      ) : (
        !marked && (
          <Button {...SMALL} onClick={() => edit((now) => markDecisive(now, step))}>
            Mark decisive
          </Button>
        )
      )}
    </>
  );
}

// Selects only the fields that mark steps, so that typing an explanation does not redraw them.
function drawn({ draft }: EditorState): Drawn {
  const { verdict, steps, alternatives, findings, subgoals, criticalNodes } = draft;
  return { verdict, steps, alternatives, findings, subgoals, criticalNodes };
}

type Slots = Pick<ReaderProps, 'stepActions' | 'stepFooter' | 'onQuote'>;

/** What a reader draws of the answer being written, and the controls that it puts on the steps. */
export function useEditingAnnotations(
  editor: Editor,
  who?: string,
): { drawing: Drawing; slots: Slots } {
  const answer = useStore(editor, useShallow(drawn));
  const slots = useMemo((): Slots => {
    const { form } = editor.getState();
    // The reader may be outside the form, and so outside its context.
    const within = (part: ReactNode): ReactNode => (
      <EditorContext value={editor}>{part}</EditorContext>
    );
    return {
      stepActions: (step) => within(<StepActions step={step} />),
      stepFooter: (step) =>
        answer.steps.includes(step) ? within(<StepCorrection step={step} />) : null,
      onQuote: form.parts.findings
        ? (quote) => openFinding(editor.getState(), quote.step, quote)
        : undefined,
    };
  }, [editor, answer.steps]);
  return useMemo(() => ({ drawing: drawAnswer(answer, who), slots }), [answer, who, slots]);
}

/** The reader with an answer being written over it, and any others drawn beside that. */
export function EditingReader({
  editor,
  who,
  others,
  readOnly,
  ...reader
}: Pick<ReaderProps, 'project' | 'view' | 'side' | 'range'> & {
  editor: Editor;
  who?: string;
  others: Drawing[];
  readOnly?: boolean;
}): ReactNode {
  const { drawing: own, slots } = useEditingAnnotations(editor, who);
  const drawing = useMemo(() => drawTogether([own, ...others]), [own, others]);
  return (
    <EditorContext value={editor}>
      <CommentedReader {...reader} {...drawing} {...(!readOnly && slots)} />
    </EditorContext>
  );
}
