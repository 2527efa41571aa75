import { createStore } from 'zustand';
import type { RunView } from '@/lib/core/api/steps';
import { afterPaint } from '../after-paint';
import type { RunRequests } from '../requests';
import { dataSlice } from './data-slice';
import { searchSlice } from './search-slice';
import { keepShownSteps, shownSteps } from './shown-steps';
import type { ReaderState, ReaderStore, ShownSteps } from './state';
import { viewSlice } from './view-slice';

export function createReaderStore(
  project: string,
  view: RunView,
  requests: RunRequests,
  byTurn: boolean,
): ReaderStore {
  const reader = createStore<ReaderState>((set, get, store) => {
    const state: Omit<ReaderState, keyof ShownSteps> = {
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
      ...viewSlice(view, byTurn)(set, get, store),
      ...searchSlice(set, get, store),
    };
    return { ...state, ...shownSteps(state) };
  });
  keepShownSteps(reader);
  return reader;
}

/** Browsers limit how often the address may change. */
const ADDRESS_PAUSE = 500;

/** Fetches the rest of the run once its first screen is drawn, and again after being offline. */
export function loadAfterPaint(store: ReaderStore): () => void {
  const load = (): void => void store.getState().loadRest();
  const cancel = afterPaint(load);
  window.addEventListener('online', load);
  return () => {
    cancel();
    window.removeEventListener('online', load);
  };
}

/** Keeps `?step=` at the current step, so that a reload comes back to it. */
export function keepPlaceInAddress(store: ReaderStore): () => void {
  let timer = 0;
  const write = (): void => {
    const address = new URL(location.href);
    address.searchParams.set('step', String(store.getState().current));
    // Handing back the router's own state keeps it from treating this as a navigation.
    history.replaceState(history.state, '', address);
  };
  const unsubscribe = store.subscribe(({ current }, before) => {
    if (current === before.current) return;
    clearTimeout(timer);
    timer = window.setTimeout(write, ADDRESS_PAUSE);
  });
  return () => {
    unsubscribe();
    clearTimeout(timer);
  };
}
