import type { Grading } from '@/lib/core/trace/grading';
import type { Run } from '@/lib/core/trace/run';
import { stepsDigest } from '@/lib/formats/pipeline/identity';
import { storeRuns } from '@/lib/server/imports/store-runs';
import type { Project } from '@/lib/server/platform/context';
import { transaction } from '@/lib/server/platform/db';
import { acts, call, numbered, returns, says } from './steps';

const booking = (bags: number) => ({
  name: 'book_ferry',
  arguments: { route: 'Oban to Tiree', bags, type: 'return' },
});

/** The word "graded" is in no step, so a reply that holds it holds grading. */
export const GRADING: Grading = [
  { name: 'Price graded', passed: true, expected: '£40', actual: '£40', steps: [4] },
  { name: 'Booking graded', passed: false, expected: booking(0), actual: booking(1), steps: [2] },
];
export const USAGE = {
  ...{ startedAt: '2025-03-04T10:20:30.000Z', seconds: 2.5 },
  ...{ inputTokens: 1200, outputTokens: 85, cost: 0.0042 },
};
export const POINTER = { x: 30, y: 20, imageStep: 1 };

/** A failed run with grading, whose step 2 has usage and a pointer. */
export function gradedRun(sourceId: string, given: Partial<Run> = {}): Run {
  const steps =
    given.steps ??
    numbered(
      says('user', `Book the ferry for ${sourceId}, with no bags.`),
      { ...acts(call('book_ferry', booking(1).arguments)), usage: USAGE, pointer: POINTER },
      returns('book_ferry', 'Booked'),
      says('assistant', 'That is £40.'),
    );
  return {
    ...{ id: stepsDigest(steps), sourceId, task: `Book for ${sourceId}`, outcome: 'failed' },
    ...{ grading: GRADING, source: { name: 'Ferries' }, steps, labels: [] },
    ...given,
  };
}

export const store = (project: Project, ...runs: Parameters<typeof storeRuns>[2]) =>
  transaction((tx) => storeRuns(tx, project, runs));
