// What the person is waiting for from the server, so that one sign can say so.
import { create } from 'zustand';

/** A quicker reply needs no sign. */
const DELAY_MS = 400;

/** How many waits have outlasted the delay. */
export const useLongWaits = create(() => 0);

/** Call the function that this returns when the wait is over. A second call does nothing. */
export function startWaiting(): () => void {
  let long = false;
  const timer = setTimeout(() => {
    long = true;
    useLongWaits.setState((count) => count + 1);
  }, DELAY_MS);
  return () => {
    clearTimeout(timer);
    if (long) useLongWaits.setState((count) => count - 1);
    long = false;
  };
}
