import { useMemo, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { useShallow } from 'zustand/shallow';
import { Reader, type ReaderProps } from '../trace/reader';
import { drawAnswer, drawTogether, type Drawing, type Drawn } from './annotate';
import { StepCorrection } from './correction';
import { EditorContext, type Editor, type EditorState } from './editor';
import { openFinding } from './open-field';
import { StepActions } from './step-actions';

// Only what is drawn, so that typing an explanation does not redraw the steps.
function drawn({ draft }: EditorState): Drawn {
  const { verdict, steps, findings, subgoals, criticalNodes } = draft;
  return { verdict, steps, findings, subgoals, criticalNodes };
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
  const answer = useStore(editor, useShallow(drawn));
  const drawing = useMemo(
    () => drawTogether([drawAnswer(answer, who), ...others]),
    [answer, who, others],
  );
  const editing = useMemo((): Partial<ReaderProps> => {
    const { form } = editor.getState();
    return {
      stepActions: (step) => <StepActions step={step} />,
      stepFooter: (step) => (answer.steps.includes(step) ? <StepCorrection step={step} /> : null),
      onQuote: form.parts.findings
        ? (quote) => openFinding(editor.getState(), quote.step, quote)
        : undefined,
    };
  }, [editor, answer.steps]);
  return (
    <EditorContext value={editor}>
      <Reader {...reader} {...drawing} {...(!readOnly && editing)} />
    </EditorContext>
  );
}
