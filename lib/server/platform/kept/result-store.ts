import { deserialize, serialize } from 'node:v8';
import { LRUCache } from 'lru-cache';

/** One request's way to a result. Requests with equal keys must be owed equal results. */
export interface Wanted {
  key: string;
  /** Describes the result's inputs as they are now. */
  readVersion(): Promise<string>;
  compute(): Promise<unknown>;
}

interface Result {
  version: string;
  /** As bytes, so that its size is known and no caller can change it. */
  bytes: Buffer;
}

interface Computation {
  version: string;
  done: Promise<Buffer>;
}

/** Gives a result that is no older than the call, and computes it only when it must. */
export type ResultStore = (wanted: Wanted) => Promise<unknown>;

/** Beyond `mostBytes`, the results that were used longest ago are dropped. */
export function createResultStore(mostBytes: number): ResultStore {
  const results = new LRUCache<string, Result>({
    maxSize: mostBytes,
    sizeCalculation: ({ version, bytes }, key) => bytes.length + 2 * (key.length + version.length),
  });
  const underWay = new Map<string, Computation>();
  const nextInLine = new Map<string, Promise<Buffer>>();

  async function computeAndKeep(wanted: Wanted, version: string): Promise<Buffer> {
    const bytes = serialize(await wanted.compute());
    // If the inputs changed meanwhile, the result may hold some of each version.
    if ((await wanted.readVersion()) === version) results.set(wanted.key, { version, bytes });
    return bytes;
  }

  async function find(wanted: Wanted): Promise<Buffer> {
    const { key } = wanted;
    const version = await wanted.readVersion();
    const kept = results.get(key);
    if (kept?.version === version) return kept.bytes;

    const earlier = underWay.get(key);
    if (earlier?.version === version) return earlier.done;
    if (earlier) return waitBehind(earlier, wanted);

    results.delete(key);
    const done = computeAndKeep(wanted, version).finally(() => underWay.delete(key));
    underWay.set(key, { version, done });
    return done;
  }

  /** All who find a computation out of date share the one after it, so reloads do not pile up. */
  function waitBehind(earlier: Computation, wanted: Wanted): Promise<Buffer> {
    const next =
      nextInLine.get(wanted.key) ??
      Promise.allSettled([earlier.done]).then(() => {
        nextInLine.delete(wanted.key);
        return find(wanted);
      });
    nextInLine.set(wanted.key, next);
    return next;
  }

  return async (wanted) => deserialize(await find(wanted));
}
