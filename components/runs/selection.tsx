import { usePathname, useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';

export interface Selection {
  /** The ticked rows, on every page of the list. */
  ids: string[];
  /** How many of them are not on this page. */
  elsewhere: number;
  /** Every row of this page is ticked. */
  all: boolean;
  /** Every run that matches is chosen. Changing a tick narrows that to this page. */
  everything: boolean;
  takeEverything(): void;
  set(ids: string[]): void;
  toggle(id: string): void;
  toggleAll(): void;
}

/** Kept for as long as the tab, so that ticks outlast a reload or a look at one of the runs. */
const useTicks = create(
  persist(() => ({ list: '', ids: [] as string[], everything: false }), {
    name: 'faultline:v1:ticks',
    storage: createJSONStorage(() => sessionStorage),
  }),
);

/** Identifies a list by its address and filters, without its paging and order. */
function useListName(): string {
  const query = new URLSearchParams(useSearchParams());
  for (const name of ['cursor', 'sort', 'limit']) query.delete(name);
  query.sort();
  return `${usePathname()}?${query}`;
}

/** Ticks belong to one filter, so that an action never reaches a run that the list leaves out. */
export function useSelection(rows: { id: string }[]): Selection {
  const list = useListName();
  const ticks = useTicks();
  const listed = rows.map(({ id }) => id);
  const everything = ticks.list === list && ticks.everything;
  const ids = everything ? listed : ticks.list === list ? ticks.ids : [];
  const set = (next: string[]): void =>
    void useTicks.setState({ list, ids: next, everything: false });
  const elsewhere = ids.filter((id) => !listed.includes(id));
  const all = listed.length > 0 && ids.length - elsewhere.length === listed.length;
  return {
    ids,
    elsewhere: elsewhere.length,
    all,
    everything,
    takeEverything: () => useTicks.setState({ list, ids: [], everything: true }),
    set,
    toggle: (id) => set(ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id]),
    toggleAll: () => set(all ? elsewhere : [...elsewhere, ...listed]),
  };
}

/** A row's tick box, or without a row the one for the whole page. */
export function Tick({
  selection,
  row,
}: {
  selection: Selection;
  row?: { id: string; runName: string };
}): ReactNode {
  return (
    <input
      type="checkbox"
      className="block size-4"
      aria-label={row ? `Select run ${row.runName}` : 'Select every run on this page'}
      checked={row ? selection.ids.includes(row.id) : selection.all}
      onChange={() => (row ? selection.toggle(row.id) : selection.toggleAll())}
    />
  );
}
