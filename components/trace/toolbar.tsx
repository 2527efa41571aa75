import { Braces, CircleAlert, Film, GitCompareArrows, Keyboard, Repeat } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatCount } from '@/lib/core/format';
import { clip } from '@/lib/core/reading/code-points';
import { Kbd } from '../ui/kbd';
import { useCommandDialog } from './commands';
import { FindField } from './find-field';
import { OutcomeBadge } from './outcome-badge';
import { useReader, useReaderStore } from './reader-context';
import { jumpAmong, toggleRaw } from './reading-commands';
import type { Panel } from './store/state';
import { ToolButton } from './tool-button';

/** Has its room from the start, so the bar does not move when the counts arrive. */
function Count({ value }: { value: number | undefined }): ReactNode {
  return (
    <span className="min-w-3.5 text-left tabular-nums">
      {value !== undefined && formatCount(value)}
    </span>
  );
}

export function Toolbar(): ReactNode {
  const store = useReaderStore();
  const run = useReader((state) => state.run);
  const panel = useReader((state) => state.panel);
  const raw = useReader((state) => state.raw);
  const patterns = useReader((state) => state.patterns);
  const errors = useReader((state) => state.errors);
  const outlined = useReader((state) => state.outline.size === run.stepCount);
  const successes = useReader((state) => state.successes.length);
  const opens = (name: Panel): { 'aria-pressed': boolean; onClick: () => void } => ({
    'aria-pressed': panel === name,
    onClick: () => store.getState().togglePanel(name),
  });
  return (
    <div className="shrink-0 border-b">
      <button
        type="button"
        title="Task, answer and reference (T)"
        className="flex h-10 w-full items-center gap-2 border-b px-3 text-left -outline-offset-2 hover:bg-sunken"
        {...opens('task')}
      >
        <OutcomeBadge outcome={run.outcome} />
        <span className="min-w-0 flex-1 truncate font-medium">
          {clip(run.task, 300) || 'No task text'}
        </span>
        <span className="flex items-center gap-1.5 text-xs text-muted">
          Task <Kbd>T</Kbd>
        </span>
      </button>
      <div className="flex h-10 items-center gap-0.5 px-2">
        <FindField />
        <ToolButton
          label="Next error"
          shortcut="E"
          disabled={errors.length === 0}
          onClick={() => jumpAmong(store, errors, 1, 'error')}
        >
          <CircleAlert className={errors.length > 0 ? 'text-danger' : undefined} />
          <Count value={outlined ? errors.length : undefined} />
        </ToolButton>
        <ToolButton label="Loops" shortcut="L" {...opens('loops')}>
          <Repeat />
          Loops
          <Count value={patterns?.loops.length} />
        </ToolButton>
        <ToolButton label="Compare with a success" shortcut="P" {...opens('compare')}>
          <GitCompareArrows className={successes > 0 ? 'text-ok' : undefined} />
          Compare
          <Count value={successes || undefined} />
        </ToolButton>
        <ToolButton
          label="Filmstrip"
          shortcut="I"
          disabled={!patterns?.images.length}
          {...opens('filmstrip')}
        >
          <Film />
        </ToolButton>
        <ToolButton
          label="Raw view"
          shortcut="R"
          aria-pressed={raw}
          onClick={() => toggleRaw(store)}
        >
          <Braces />
        </ToolButton>
        <ToolButton
          label="Keyboard shortcuts"
          shortcut="?"
          onClick={() => useCommandDialog.setState({ open: 'sheet' })}
        >
          <Keyboard />
        </ToolButton>
      </div>
    </div>
  );
}
