import { useState, type ReactNode } from 'react';
import { Th } from '../ui/table';

export interface Selection {
  /** The ticked rows that are still listed. */
  ids: string[];
  all: boolean;
  set(ids: string[]): void;
  toggle(id: string): void;
  toggleAll(): void;
}

export function useSelection(rows: { id: string }[]): Selection {
  const [ticked, set] = useState<string[]>([]);
  const listed = rows.map(({ id }) => id);
  const ids = listed.filter((id) => ticked.includes(id));
  const all = ids.length > 0 && ids.length === listed.length;
  return {
    ids,
    all,
    set,
    toggle: (id) => set(ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id]),
    toggleAll: () => set(all ? [] : listed),
  };
}

/** A row's tick box, or without a row the one for the whole page. */
export function Tick({
  selection,
  row,
}: {
  selection: Selection;
  row?: { id: string; sourceId: string };
}): ReactNode {
  return (
    <input
      type="checkbox"
      className="block size-4"
      aria-label={row ? `Select run ${row.sourceId}` : 'Select every run on this page'}
      checked={row ? selection.ids.includes(row.id) : selection.all}
      onChange={() => (row ? selection.toggle(row.id) : selection.toggleAll())}
    />
  );
}

/** The head of a table of runs: the tick box, the run, and then the given headings. */
export function SelectingHead({
  selection,
  children,
}: {
  selection: Selection;
  children: ReactNode;
}): ReactNode {
  return (
    <thead>
      <tr>
        <Th>
          <Tick selection={selection} />
        </Th>
        <Th>Run</Th>
        {children}
      </tr>
    </thead>
  );
}
