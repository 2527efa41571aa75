import type { Tracker } from '@/lib/eval/diagnosis/lifecycle/tracker';

export interface Cached {
  tracker: Tracker;
  /** The number and the stamp of the last step that it was given. */
  pushed: number;
  stamp: string;
  /** Of the run, which bounds what its tracker holds. */
  bytes: number;
}

/** Trackers by live run. The one unused for longest goes first; the newest always stays. */
export class TrackerCache {
  private readonly entries = new Map<number, Cached>();
  private bytes = 0;

  constructor(private readonly limits: { runs: number; bytes: number }) {}

  /** Removes it, so that work which fails halfway leaves nothing behind. */
  take(id: number): Cached | undefined {
    const entry = this.entries.get(id);
    this.entries.delete(id);
    this.bytes -= entry?.bytes ?? 0;
    return entry;
  }

  put(id: number, entry: Cached): void {
    this.take(id);
    this.entries.set(id, entry);
    this.bytes += entry.bytes;
    for (const oldest of this.entries.keys()) {
      const fits = this.entries.size <= this.limits.runs && this.bytes <= this.limits.bytes;
      if (fits || oldest === id) return;
      this.take(oldest);
    }
  }
}

export const trackers = new TrackerCache({ runs: 2000, bytes: 200e6 });
