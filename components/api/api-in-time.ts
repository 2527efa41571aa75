import type { InputOf, OutputOf, Route } from '@/lib/core/api/routes';
import { Refusal } from '@/lib/core/errors';
import { api } from './client';

const PATIENCE_MS = 20_000;

/** `api` for a call that someone's work waits on. A connection can die without ever failing. */
export async function apiInTime<R extends Route>(
  route: R,
  input: InputOf<R>,
): Promise<OutputOf<R>> {
  const giveUp = new AbortController();
  const timer = setTimeout(() => giveUp.abort(), PATIENCE_MS);
  try {
    return await api(route, input, { signal: giveUp.signal });
  } catch (error) {
    if (!giveUp.signal.aborted) throw error;
    throw new Refusal('unavailable', 'The server did not answer.', { timedOut: true });
  } finally {
    clearTimeout(timer);
  }
}
