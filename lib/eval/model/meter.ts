import { AsyncLocalStorage } from 'node:async_hooks';
import type { Cost } from '@/lib/core/diagnosis/diagnosis';

/** What some work takes when no reply comes from the cache. */
export type Price = { tokens: number; seconds: number };

/** `saved` has an entry for each reply from the cache: what it first took, if that was kept. */
type Meter = { sent: Omit<Cost, 'seconds'>; saved: (Price | undefined)[] };

const meters = new AsyncLocalStorage<Meter[]>();

/**
 * Does the work, and counts the requests that it sends, apart from other work going on meanwhile.
 * `cost` is what was spent now. `price` adds the replies from the cache, if all of theirs are known.
 */
export async function metered<T>(
  work: () => Promise<T>,
): Promise<{ value: T; cost: Cost; price?: Price }> {
  const meter: Meter = { sent: { requests: 0, promptTokens: 0, replyTokens: 0 }, saved: [] };
  const started = performance.now();
  const value = await meters.run([...(meters.getStore() ?? []), meter], work);
  const seconds = (performance.now() - started) / 1000;
  const { sent, saved } = meter;
  const price = saved.reduce(
    (sum, each) =>
      sum && each && { tokens: sum.tokens + each.tokens, seconds: sum.seconds + each.seconds },
    { tokens: sent.promptTokens + sent.replyTokens, seconds },
  );
  const cached = saved.length > 0 && { cached: saved.length };
  return { value, cost: { ...sent, seconds: Math.round(seconds * 1000) / 1000, ...cached }, price };
}

/** Adds one request to the cost of the `metered` work that is under way, if there is any. */
export function countRequest(promptTokens: number, replyTokens: number): void {
  for (const { sent } of meters.getStore() ?? []) {
    sent.requests++;
    sent.promptTokens += promptTokens;
    sent.replyTokens += replyTokens;
  }
}

/** As `countRequest`, for a reply from the cache. */
export function countCached(price?: Price): void {
  for (const { saved } of meters.getStore() ?? []) saved.push(price);
}
