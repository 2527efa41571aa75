import { Search } from 'lucide-react';
import { useEffect, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { LONGEST_QUERY } from '@/lib/core/reading/find';
import { Kbd } from '../ui/kbd';
import { useReader, useReaderStore } from './reader-context';
import { FIND_FIELD } from './reading-commands';

const TYPING_PAUSE = 180;

export function FindField(): ReactNode {
  const store = useReaderStore();
  const query = useReader((state) => state.search?.query ?? '');
  /** What has been typed, while it is ahead of the search. */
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
    <label className="mr-1 flex h-7 min-w-0 flex-1 items-center gap-1.5 rounded-md border border-line-strong px-2 text-muted focus-within:border-accent focus-within:ring-1 focus-within:ring-accent">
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
      <Kbd>/</Kbd>
    </label>
  );
}
