import { setTimeout as sleep } from 'node:timers/promises';
import { errorMessage } from '@/lib/core/errors';
import type { Random } from '@/lib/core/random';

/** A write that the server acknowledged, and the text by which to find it again. */
export interface Acknowledged {
  kind: 'draft' | 'review' | 'ruling';
  email: string;
  run: string;
  text: string;
}

/** What the simulated people saw. */
export class Tally {
  readonly times = new Map<string, number[]>();
  readonly errors: string[] = [];
  /** The latest of each person's writes on each run. */
  readonly acknowledged = new Map<string, Acknowledged>();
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

  acknowledge(write: Acknowledged): void {
    this.acknowledged.set(`${write.email} ${write.run}`, write);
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
