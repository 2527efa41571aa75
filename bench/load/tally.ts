import { setTimeout as sleep } from 'node:timers/promises';
import { errorMessage } from '@/lib/core/errors';
import type { Random } from '@/lib/core/random';
import { isStored, type Write } from './audit';

/** What the simulated people saw. */
export class Tally {
  readonly times = new Map<string, number[]>();
  readonly errors: string[] = [];
  /** How many writes of each kind the server acknowledged. */
  readonly writes: Partial<Record<Write['kind'], number>> = {};
  private readonly lost = new Set<Write>();
  /** The writes that no later one has replaced. */
  private readonly standing = new Map<string, Write>();
  /** Times that someone was given a run they had already reviewed. */
  givenTwice = 0;
  measuring = false;
  private readonly ending = new AbortController();

  get over(): boolean {
    return this.ending.signal.aborted;
  }

  end(): void {
    this.measuring = false;
    this.ending.abort();
  }

  /** Waits for between half and one and a half times as long, or until the end. */
  async pause(ms: number, random: Random): Promise<void> {
    const signal = AbortSignal.any([this.ending.signal]);
    await sleep(ms * (0.5 + random()), undefined, { signal }).catch(() => undefined);
  }

  async timed<T>(name: string, work: () => Promise<T>, always = false): Promise<T> {
    const counts = always || this.measuring;
    const start = performance.now();
    const result = await work();
    if (counts) this.times.set(name, [...(this.times.get(name) ?? []), performance.now() - start]);
    return result;
  }

  /** A person's next write on a run replaces this one, so it is looked up before they go on. */
  async acknowledge(write: Write): Promise<void> {
    this.writes[write.kind] = (this.writes[write.kind] ?? 0) + 1;
    this.standing.set(`${write.email} ${write.subject}`, write);
    if (!(await isStored(write))) this.lost.add(write);
  }

  /** The writes that were missing when they were acknowledged, or have gone since. */
  async countLost(): Promise<number> {
    for (const write of this.standing.values()) {
      if (!(await isStored(write))) this.lost.add(write);
    }
    return this.lost.size;
  }

  /** Repeats a round until the end. A failure is counted and the person carries on. */
  async repeat(round: () => Promise<void>): Promise<void> {
    while (!this.over) {
      await round().catch(async (error: unknown) => {
        this.errors.push(errorMessage(error));
        await sleep(1000);
      });
    }
  }
}
