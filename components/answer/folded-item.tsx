import { ChevronDown, ChevronRight } from 'lucide-react';
import { useLayoutEffect, useRef, type ReactNode } from 'react';
import { useEditor } from './editor';

interface Props {
  /** What the editor calls it. One item of the form is unfolded at a time. */
  name: string;
  label?: string;
  /** Everything that the item holds, since all of that is submitted while it is folded. */
  summary: ReactNode;
  children: ReactNode;
}

/** A finding, a subgoal or the like: a line that says what it holds, which unfolds to its controls. */
export function FoldedItem({ name, label, summary, children }: Props): ReactNode {
  const { unfolded, unfold } = useEditor();
  const open = unfolded === name;
  const item = useRef<HTMLLIElement>(null);
  useLayoutEffect(() => {
    if (open) item.current?.scrollIntoView({ block: 'nearest' });
  }, [open]);
  const Chevron = open ? ChevronDown : ChevronRight;
  return (
    <li ref={item} aria-label={label} className="rounded-md border bg-surface">
      <button
        type="button"
        aria-expanded={open}
        onClick={() => unfold(open ? null : name)}
        className="flex w-full items-start gap-1 rounded-md p-1 text-left text-xs hover:bg-sunken"
      >
        <Chevron aria-hidden className="size-4 shrink-0 text-muted" />
        <span className={`min-w-0 wrap-anywhere ${open ? 'truncate text-muted' : ''}`}>
          {summary}
        </span>
      </button>
      <div hidden={!open} className="flex flex-col gap-1.5 p-2 pt-1">
        {children}
      </div>
    </li>
  );
}

export function FoldedList({ children }: { children: ReactNode }): ReactNode {
  return <ul className="flex flex-col gap-1 empty:hidden">{children}</ul>;
}
