import { Redo2, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCommands } from '../trace/commands';
import { Button } from '../ui/button';
import { useEditor } from './editor';

export function UndoButtons(): ReactNode {
  const { history, undo, redo } = useEditor();
  useCommands(
    [
      { id: 'undo', label: 'Undo', keys: ['Mod+z'], run: undo },
      { id: 'redo', label: 'Redo', keys: ['Mod+Z', 'Mod+y'], run: redo },
    ].map((command) => ({ ...command, group: 'Answer', repeats: true })),
  );
  const look = { size: 'sm', variant: 'ghost', className: 'px-1.5!' } as const;
  return (
    <div className="flex">
      <Button
        {...look}
        aria-label="Undo"
        title="Undo (Ctrl Z)"
        disabled={!history.past.length}
        onClick={undo}
      >
        <Undo2 />
      </Button>
      <Button
        {...look}
        aria-label="Redo"
        title="Redo (Ctrl Shift Z)"
        disabled={!history.future.length}
        onClick={redo}
      >
        <Redo2 />
      </Button>
    </div>
  );
}
