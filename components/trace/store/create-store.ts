import { createStore } from 'zustand';
import type { RunView } from '@/lib/core/api/steps';
import type { RunRequests } from '../requests';
import { dataSlice } from './data-slice';
import { searchSlice } from './search-slice';
import type { ReaderState, ReaderStore } from './state';
import { viewSlice } from './view-slice';

export function createReaderStore(
  project: string,
  view: RunView,
  requests: RunRequests,
): ReaderStore {
  return createStore<ReaderState>((set, get, store) => ({
    project,
    run: view.run,
    requests,
    host: {
      loadPage: requests.page,
      imageUrl: requests.imageUrl,
      setOpen: (step, part, open) => get().setOpen(step, part, open),
      revealStep: (step) => get().revealStep(step),
      zoom: (zoomed) => set({ zoomed }),
    },
    ...dataSlice(view)(set, get, store),
    ...viewSlice(view)(set, get, store),
    ...searchSlice(set, get, store),
  }));
}
