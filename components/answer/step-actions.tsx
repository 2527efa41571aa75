import type { ReactNode } from 'react';
import { addFinding, markDecisive, toggleCompound } from '@/lib/core/labels/edit-draft';
import { Button } from '../ui/button';
import { useEditor } from './editor';

const SMALL = { size: 'sm', className: 'h-6!' } as const;

/** The buttons in a step's heading. */
export function StepActions({ step }: { step: number }): ReactNode {
  const { draft, form, edit } = useEditor();
  const marked = draft.steps.includes(step);
  return (
    <>
      {form.parts.findings && (
        <Button {...SMALL} onClick={() => edit((now) => addFinding(now, { step }))}>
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
