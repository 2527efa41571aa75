import clsx from 'clsx';
import { useMemo, type ReactNode } from 'react';
import { Kbd, TextButton } from '@/components/ui/button';
import { formatCount, plural } from '@/lib/core/format';
import { isFiltering } from '@/lib/core/reading/visible-steps';
import { toggleTurns } from '../reading-commands';
import { useReader, useReaderStore } from '../store/state';
import { ToolButton } from '../tool-button';

const CONTROL = 'h-7 min-w-0 rounded-md border px-1 text-xs';
const IDLE = 'border-line-strong bg-surface text-muted';
const ACTIVE = 'border-accent bg-accent-soft text-accent';
/** Keeps the page small when a source gives each step a name of its own. */
const MOST_OPTIONS = 150;

function NameFilter(props: {
  noun: string;
  names: string[];
  value: string | undefined;
  onChange: (value: string | undefined) => void;
}): ReactNode {
  const { noun, names, value, onChange } = props;
  const offered = names.filter((name, index) => index < MOST_OPTIONS || name === value);
  return (
    <select
      aria-label={`Filter by ${noun}`}
      value={value === undefined ? -1 : offered.indexOf(value)}
      disabled={names.length === 0}
      data-passes-letters
      onChange={(event) => onChange(offered[Number(event.target.value)])}
      className={clsx(
        CONTROL,
        'w-0 flex-1 truncate disabled:opacity-50',
        value === undefined ? IDLE : ACTIVE,
      )}
    >
      <option value={-1}>All {noun}s</option>
      {offered.map((name, index) => (
        <option key={name} value={index}>
          {name}
        </option>
      ))}
    </select>
  );
}

export function Filters(): ReactNode {
  const outline = useReader((state) => state.outline);
  const actors = useReader((state) => state.actors);
  const filter = useReader((state) => state.filter);
  const setFilter = useReader((state) => state.setFilter);
  const skimming = useReader((state) => state.panel === 'skim');
  const togglePanel = useReader((state) => state.togglePanel);
  const shown = useReader((state) => state.passing);
  const byTurn = useReader((state) => state.byTurn);
  const turns = useReader((state) => state.outline.get(state.run.stepCount)?.turn);
  const store = useReaderStore();
  const total = useReader((state) => state.run.stepCount);
  const tools = useMemo(
    () => [...new Set([...outline.values()].flatMap((row) => row.tools))].sort(),
    [outline],
  );
  return (
    <div className="shrink-0 border-b">
      <div className="flex h-10 items-center gap-1 border-b pr-2 pl-3 whitespace-nowrap">
        <span className="flex-1 truncate font-medium tabular-nums">
          {shown < total && `${formatCount(shown)} of `}
          {plural(total, 'step')}
        </span>
        {isFiltering(filter) ? (
          <TextButton className="text-xs" onClick={() => setFilter({})}>
            Clear filter
          </TextButton>
        ) : (
          <ToolButton
            label="Read by turn"
            shortcut=","
            aria-pressed={byTurn}
            onClick={() => toggleTurns(store)}
          >
            {turns === undefined ? 'Turns' : plural(turns, 'turn')} <Kbd>,</Kbd>
          </ToolButton>
        )}
        <ToolButton
          label="Skim"
          shortcut="."
          aria-pressed={skimming}
          onClick={() => togglePanel('skim')}
        >
          Skim <Kbd>.</Kbd>
        </ToolButton>
      </div>
      <div className="flex h-10 items-center gap-1 px-2">
        <NameFilter
          noun="actor"
          names={actors}
          value={filter.actor}
          onChange={(actor) => setFilter({ ...filter, actor })}
        />
        <NameFilter
          noun="tool"
          names={tools}
          value={filter.tool}
          onChange={(tool) => setFilter({ ...filter, tool })}
        />
        <button
          type="button"
          aria-pressed={filter.errors === true}
          onClick={() => setFilter({ ...filter, errors: !filter.errors })}
          className={clsx(CONTROL, 'shrink-0 px-2', filter.errors ? ACTIVE : IDLE)}
        >
          Errors
        </button>
      </div>
    </div>
  );
}
