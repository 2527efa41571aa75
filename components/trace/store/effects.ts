import { afterPaint } from '../after-paint';
import type { ReaderStore } from './state';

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
