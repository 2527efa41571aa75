import { expect, it } from 'vitest';
import { createTracker } from '@/lib/eval/diagnosis/lifecycle/tracker';
import { TrackerCache } from './tracker';

it.each([
  ['runs', [1, 1, 1, 1], [1, 2, 3]],
  ['bytes', [60, 30, 30], [1, 2]],
  ['bytes, but keeps the newest', [1, 500], [1]],
])('drops the oldest trackers when over its limit of %s', (_, sizes, kept) => {
  const cache = new TrackerCache({ runs: 3, bytes: 100 });
  const tracker = createTracker({ task: '' });
  sizes.forEach((bytes, id) => cache.put(id, { tracker, pushed: 1, stamp: '', bytes }));
  expect([...sizes.keys()].filter((id) => cache.take(id))).toEqual(kept);
});
