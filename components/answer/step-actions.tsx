import type { ReactNode } from 'react';
import { markDecisive, toggleCompound } from '@/lib/core/labels/edit-draft';
import { Button } from '../ui/button';
import { useEditor } from './editor';
import { openFinding } from './open-field';

const SMALL = { size: 'sm', className: 'h-6!' } as const;

/** The buttons in a step's heading. */
export function StepActions({ step }: { step: number }): ReactNode {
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
