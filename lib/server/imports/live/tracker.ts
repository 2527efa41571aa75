import { LRUCache } from 'lru-cache';
import { readConstraints } from '@/lib/core/constraints/parse';
import { createTracker, type Tracker } from '@/lib/eval/diagnosis/lifecycle/tracker';
import type { RunFacts } from '@/lib/formats/format';
import type { Db } from '../../platform/db';
import { readLiveSteps, type LiveRow } from './live-run';
import { factsOf } from './live-view';

export interface Cached {
  tracker: Tracker;
  /** The number and the stamp of the last step that it was given. */
  pushed: number;
  stamp: string;
  /** Of the run, which bounds what its tracker holds. */
  bytes: number;
}

const MOST_BYTES = 200e6;

const cache = new LRUCache<number, Cached>({
  max: 2000,
  maxSize: MOST_BYTES,
  // A run over the limit is still cached, on its own. The library refuses a size of 0.
  sizeCalculation: ({ bytes }) => Math.min(MOST_BYTES, bytes || 1),
});

/** Trackers by the id of their live run. */
export const trackers = {
  /** Also removes it, so that work which fails halfway leaves no half-updated tracker behind. */
  take(id: number): Cached | undefined {
    const entry = cache.get(id);
    cache.delete(id);
    return entry;
  },
  put: (id: number, entry: Cached): void => void cache.set(id, entry),
};

const STEPS_AT_ONCE = 500;

export async function newTracker(db: Db, live: LiveRow, facts: RunFacts): Promise<Tracker> {
  const { projectId, constraintsRevision: revision } = live;
  const file = await db.constraintFile.findUnique({
    where: { projectId_revision: { projectId, revision } },
  });
  return createTracker({ task: facts.task ?? '', tools: facts.tools }, readConstraints(file?.text));
}

/** A tracker is cached before its transaction commits, so its last step may never have been stored. */
async function wasCommitted(db: Db, live: LiveRow, { pushed, stamp }: Cached): Promise<boolean> {
  const stored = await db.liveStep.findUnique({
    where: { liveRunId_number: { liveRunId: live.id, number: pushed } },
    select: { stamp: true },
  });
  return stored?.stamp === stamp;
}

/** A tracker that has been given exactly the stored steps. The caller holds the run's lock. */
export async function loadTracker(db: Db, live: LiveRow): Promise<Tracker> {
  const cached = trackers.take(live.id);
  const { tracker, pushed } =
    cached && (await wasCommitted(db, live, cached))
      ? cached
      : { tracker: await newTracker(db, live, factsOf(live)), pushed: 0 };
  for (let after = pushed; after < live.stepCount; after += STEPS_AT_ONCE) {
    const number = { gt: after, lte: after + STEPS_AT_ONCE };
    for (const step of await readLiveSteps(db, live, { number })) tracker.push(step);
  }
  return tracker;
}
