// Jobs share their process's heap. Together they hold no more of large runs than one largest run.
import { LIMITS } from '@/lib/formats/limits';

/** Work on less than this share of the room never waits, so a large run holds up no ordinary ones. */
const FREE_SHARE = 0.01;

let taken = 0;
const waiting: { bytes: number; enter(): void }[] = [];

function admit(): void {
  for (let next = waiting[0]; next; next = waiting[0]) {
    if (taken > 0 && taken + next.bytes > LIMITS.runBytes) return;
    taken += next.bytes;
    waiting.shift();
    next.enter();
  }
}

/**
 * Waits its turn to hold runs of this size, and resolves to the function that gives the room back.
 * Whoever has room must not ask for more.
 */
export async function takeRoom(bytes: number): Promise<() => void> {
  if (bytes < LIMITS.runBytes * FREE_SHARE) return () => undefined;
  await new Promise<void>((enter) => {
    waiting.push({ bytes, enter });
    admit();
  });
  return () => {
    taken -= bytes;
    admit();
  };
}

export async function withRoom<T>(bytes: number, work: () => Promise<T>): Promise<T> {
  const giveBack = await takeRoom(bytes);
  return work().finally(giveBack);
}
