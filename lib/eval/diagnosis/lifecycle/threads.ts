import type { Finding } from '@/lib/core/labels/finding';
import type { Detected } from './detect';

/** Errors about one object, from the first until they are repaired or the run ends. */
export type Thread = {
  /** The first error, which is the one that is named. */
  root: Detected;
  later: Finding[];
  spreadTo: number[];
  /** How many subgoals had begun when it opened. */
  subgoal: number;
  impactAt?: number;
  recoveredAt?: number;
};

const MOST_SPREAD = 20;

function earlier(a: Thread | undefined, b: Thread): Thread {
  return a && a.root.finding.step <= b.root.finding.step ? a : b;
}

/** Every change and `suspect` take constant time, amortised over the run. */
export class Threads {
  readonly all: Thread[] = [];
  private readonly open = new Map<string, Thread>();
  private readonly awaiting = new Map<string, Set<Thread>>();
  private firstOpen = 0;
  private firstReached?: Thread;

  about(object: string): Thread | undefined {
    return this.open.get(object);
  }

  add(error: Detected, subgoal: number): Thread {
    // A low-impact error gets a thread of its own. Otherwise it could be blamed in place of a
    // later, more serious error about the same object.
    const slight = error.finding.impact === 'low';
    let thread = slight ? undefined : this.open.get(error.object);
    if (thread) {
      thread.later.push(error.finding);
      this.spread(thread, error.finding.step);
    } else {
      thread = { root: error, later: [], spreadTo: [], subgoal };
      this.all.push(thread);
      if (!slight) this.open.set(error.object, thread);
    }
    for (const key of error.repairedBy ?? []) {
      this.awaiting.set(key, (this.awaiting.get(key) ?? new Set<Thread>()).add(thread));
    }
    return thread;
  }

  spread({ root, spreadTo }: Thread, step: number): void {
    const isNew = step > (spreadTo.at(-1) ?? root.finding.step);
    if (isNew && spreadTo.length < MOST_SPREAD) spreadTo.push(step);
  }

  reach(thread: Thread, step: number): void {
    if (thread.recoveredAt !== undefined || thread.root.finding.impact === 'low') return;
    thread.impactAt ??= step;
    this.firstReached = earlier(this.firstReached, thread);
  }

  /**
   * Closes a thread, so that a later error about its object starts a new one. An error that already
   * reached the outcome does not count as repaired.
   */
  repair(thread: Thread, step: number): void {
    if (thread.impactAt === undefined) thread.recoveredAt ??= step;
    if (this.open.get(thread.root.object) === thread) this.open.delete(thread.root.object);
  }

  repairAwaiting(key: string, step: number): void {
    for (const thread of this.awaiting.get(key) ?? []) this.repair(thread, step);
    this.awaiting.delete(key);
  }

  /** The earliest error that reached the outcome, or failing that the earliest not repaired. */
  suspect(): Thread | undefined {
    for (; this.firstOpen < this.all.length; this.firstOpen++) {
      const thread = this.all[this.firstOpen];
      if (thread?.recoveredAt === undefined && thread?.root.finding.impact !== 'low') break;
    }
    return this.firstReached ?? this.all[this.firstOpen];
  }
}
