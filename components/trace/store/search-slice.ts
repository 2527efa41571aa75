import { errorMessage } from '@/lib/core/errors';
import { slicePoints } from '@/lib/core/reading/code-points';
import { LONGEST_QUERY } from '@/lib/core/reading/find';
import type { Search, SearchSlice, Slice } from './state';

export const searchSlice: Slice<SearchSlice> = (set, get) => {
  let answered: Promise<void> = Promise.resolve();

  async function ask(search: Search): Promise<void> {
    try {
      const result = await get().requests.find(search.query, search.mode);
      if (get().search === search) set({ search: { ...search, result } });
    } catch (error) {
      if (get().search === search) set({ search: null, problem: errorMessage(error) });
    }
  }

  return {
    search: null,

    find(typed, mode) {
      const query = slicePoints(typed.trim(), 0, LONGEST_QUERY);
      const { search: last, panel, target } = get();
      if (!query) {
        if (target.focus) set({ target: { step: get().current } });
        set({ search: null, panel: panel === 'search' ? null : panel });
      } else if (last?.query !== query || last.mode !== mode) {
        const search = { query, mode, result: null, index: -1 };
        set({ search, panel: 'search' });
        answered = ask(search);
      } else set({ panel: 'search' });
      return answered;
    },

    revealHit(index) {
      const { search, revealStep } = get();
      const hit = search?.result?.hits[index];
      if (!search || !hit) return;
      set({ search: { ...search, index } });
      revealStep(hit.step, { part: hit.part, start: hit.start, end: hit.end, quote: hit.match });
    },

    moveHit(direction) {
      const { search, current, revealHit, showStatus } = get();
      const hits = search?.result?.hits ?? [];
      if (!search || hits.length === 0) return showStatus('Nothing found. Press / to search.');
      if (hits[search.index]?.step === current) {
        return revealHit((search.index + direction + hits.length) % hits.length);
      }
      // The reader has moved since the last hit, so the search goes on from where they are.
      const nearest =
        direction > 0
          ? hits.findIndex((hit) => hit.step >= current)
          : hits.findLastIndex((hit) => hit.step <= current);
      revealHit(nearest >= 0 ? nearest : direction > 0 ? 0 : hits.length - 1);
    },
  };
};
