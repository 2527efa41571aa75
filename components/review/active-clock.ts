/** Reading goes on without a key or the mouse; a longer silence than this is a break. */
const IDLE_MS = 120_000;
const EVENTS = ['keydown', 'pointermove', 'pointerdown', 'wheel'] as const;

export interface ActiveClock {
  /** Milliseconds spent with the page visible and in use, earlier visits included. */
  read(): number;
  /** Returns how to stop. */
  start(): () => void;
}

export function createActiveClock(before: number): ActiveClock {
  let total = before;
  let last: number | null = null;
  const touch = (): void => {
    const now = performance.now();
    if (last !== null && now - last <= IDLE_MS) total += now - last;
    last = document.hidden ? null : now;
  };
  return {
    read: () => Math.round(total),
    start() {
      const listening = new AbortController();
      const options = { signal: listening.signal, passive: true, capture: true };
      for (const event of [...EVENTS, 'visibilitychange'])
        document.addEventListener(event, touch, options);
      touch();
      return () => listening.abort();
    },
  };
}
