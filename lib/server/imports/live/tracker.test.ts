import { expect, it } from 'vitest';
import { createTracker } from '@/lib/eval/diagnosis/lifecycle/tracker';
import { trackers } from './tracker';

it.each([
  [
    [0, 1, 1],
    [0, 1, 2],
  ],
  [
    [90e6, 90e6, 90e6],
    [1, 2],
  ],
  [[1, 500e6], [1]],
])('of trackers for runs of %j bytes, keeps %j', (sizes, kept) => {
  const tracker = createTracker({ task: '' });
  sizes.forEach((bytes, id) => trackers.put(id, { tracker, pushed: 1, stamp: '', bytes }));
  expect([...sizes.keys()].filter((id) => trackers.take(id))).toEqual(kept);
});
