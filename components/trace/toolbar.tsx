import {
  Braces,
  CircleAlert,
  Film,
  GitCompareArrows,
  Keyboard,
  Pin,
  Repeat,
  Search,
} from 'lucide-react';
import { useEffect, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { Kbd } from '@/components/ui/button';
import { formatCount } from '@/lib/core/format';
import { clip } from '@/lib/core/reading/code-points';
import { LONGEST_QUERY } from '@/lib/core/reading/find';
import { taskGist } from '@/lib/core/reading/task-gist';
import { useCommandDialog, useCommandGroup } from './commands';
import { setPin, usePinned } from './panels/pinned-pane';
import { FIND_FIELD, jumpAmong, toggleRaw } from './reading-commands';
import { OutcomeBadge } from './run-facts';
import { useReader, useReaderStore, type Panel } from './store/state';
import { ToolButton } from './tool-button';

const TYPING_PAUSE = 180;

function FindField(): ReactNode {
  const store = useReaderStore();
  const query = useReader((state) => state.search?.query ?? '');
  /** What has been typed but may not have been searched for yet. */
  const [typed, setTyped] = useState<string>();
  const timer = useRef<number>(undefined);
  useEffect(() => () => clearTimeout(timer.current), []);

  const find = (text: string): Promise<void> => {
    clearTimeout(timer.current);
    const { search, find } = store.getState();
    return find(text, text === search?.query ? search.mode : 'text');
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' || event.ctrlKey || event.metaKey) return;
    if (event.nativeEvent.isComposing) return;
    const direction = event.shiftKey ? -1 : 1;
    void find(typed ?? query).then(() => store.getState().moveHit(direction));
  };
  return (
    <label className="mr-1 flex h-7 min-w-20 flex-1 items-center gap-1.5 rounded-md border border-line-strong px-2 text-muted focus-within:border-accent focus-within:ring-1 focus-within:ring-accent">
      <Search className="size-3.5 shrink-0" />
      <input
        id={FIND_FIELD}
        aria-label="Find in the run"
        placeholder="Find in the run"
        autoComplete="off"
        spellCheck={false}
        maxLength={LONGEST_QUERY}
        value={typed ?? query}
        onChange={({ target: { value } }) => {
          setTyped(value);
          clearTimeout(timer.current);
          timer.current = window.setTimeout(() => void find(value), TYPING_PAUSE);
        }}
        onBlur={() => {
          if (typed !== undefined && typed.trim() !== query) void find(typed);
          setTyped(undefined);
        }}
        onKeyDown={onKeyDown}
        className="w-full min-w-0 text-[13px] text-ink outline-none placeholder:text-faint"
      />
      <span className="flex @max-md:hidden">
        <Kbd>/</Kbd>
      </span>
    </label>
  );
}

/** Reserves its width, so that the toolbar does not shift when the counts arrive. */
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
  const pinned = usePinned();
  // Without a success it is not offered, and its key says why.
  useCommandGroup('Find', [
    {
      label: 'Compare with a success',
      keys: ['p'],
      hidden: successes === 0,
      run: opens('compare').onClick,
    },
  ]);
  return (
    <div className="@container shrink-0 border-b">
      <div className="flex h-10 items-center border-b pr-2">
        <button
          type="button"
          title="Task, answer and reference (T)"
          className="flex h-full min-w-0 flex-1 items-center gap-2 pr-1 pl-3 text-left -outline-offset-2 hover:bg-sunken"
          {...opens('task')}
        >
          <span className="line-clamp-2 min-w-0 flex-1 text-[13px] leading-[18px] font-medium wrap-anywhere @max-md:break-all">
            <span className="mr-1.5 inline-flex h-[18px] items-center align-top *:py-0 *:leading-4">
              <OutcomeBadge outcome={run.outcome} />
            </span>
            {clip(taskGist(run.task), 400) || 'No task text'}
          </span>
          <span className="flex items-center gap-1.5 text-xs text-muted @max-md:hidden">
            Task <Kbd>T</Kbd>
          </span>
        </button>
        <ToolButton
          label="Pin beside the steps"
          shortcut="Shift T"
          aria-pressed={pinned !== null}
          onClick={() => setPin(pinned === null ? 'task' : null)}
        >
          <Pin />
        </ToolButton>
      </div>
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
          <span className="@max-lg:hidden">Loops</span>
          <Count value={patterns?.loops.length} />
        </ToolButton>
        {successes > 0 && (
          <ToolButton label="Compare with a success" shortcut="P" {...opens('compare')}>
            <GitCompareArrows className="text-ok" />
            <span className="@max-lg:hidden">Compare</span>
            <Count value={successes} />
          </ToolButton>
        )}
        {Boolean(patterns?.images.length) && (
          <ToolButton label="Filmstrip" shortcut="I" {...opens('filmstrip')}>
            <Film />
          </ToolButton>
        )}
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
