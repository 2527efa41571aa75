import type { Reply } from './command';
import { isSettled, type Outcomes } from './outcomes-file';
import type { Rerun } from './starts';

/** So many errors in a row end the replay: sooner if the command has yet to give any outcome. */
const PATIENCE = { atFirst: 8, later: 40 };

type Options = {
  concurrency: number;
  signal?: AbortSignal;
  onReply?(rerun: Rerun, reply: Reply): void;
};

/**
 * Makes the reruns that have no outcome yet, and says why if it gave up. All first attempts come
 * before any second, so the arms share whatever drifts meanwhile. Earlier errors come last, so that
 * they cannot keep the others from their turn.
 */
export async function runAll(
  reruns: Rerun[],
  outcomes: Outcomes,
  ask: (rerun: Rerun) => Promise<Reply>,
  { concurrency, signal, onReply }: Options,
): Promise<string | undefined> {
  const erred = (rerun: Rerun) => Number(outcomes.rowOf(rerun) !== undefined);
  const waiting = reruns
    .filter((rerun) => !isSettled(outcomes.rowOf(rerun)))
    .sort((a, b) => erred(a) - erred(b) || a.attempt - b.attempt);
  const queue = waiting.values();
  let hasWorked = waiting.length < reruns.length;
  let errors = 0;
  let gaveUp: string | undefined;

  async function worker(): Promise<void> {
    for (const rerun of queue) {
      if (gaveUp || signal?.aborted) return;
      const reply = await ask(rerun);
      if (reply.outcome === 'error' && signal?.aborted) return;
      outcomes.add(rerun, reply);
      onReply?.(rerun, reply);
      if (reply.outcome !== 'error') [hasWorked, errors] = [true, 0];
      else if (reply.notFound && !hasWorked) {
        gaveUp ??= `The command could not be started. ${reply.error}`;
      } else if (++errors >= (hasWorked ? PATIENCE.later : PATIENCE.atFirst)) {
        gaveUp ??= `Gave up after ${errors} errors in a row. The last: ${reply.error}`;
      }
    }
  }
  await Promise.all(Array.from({ length: Math.min(concurrency, waiting.length) }, worker));
  return gaveUp;
}
