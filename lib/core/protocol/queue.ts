import { hash32, stableFraction } from '../random';
import type { Outcome } from '../trace/run';
import type { Policy } from './policy';

/**
 * How many reviews a queued run gets. The draw depends only on the run's id, so the order of
 * importing makes no difference.
 */
export function reviewsFor(runId: string, policy: Pick<Policy, 'reviewers' | 'overlap'>): number {
  return stableFraction(`overlap:${runId}`) < policy.overlap ? policy.reviewers : 1;
}

/** Runs that someone has started come first, so that disputes surface early. */
export function queueOrder(runId: string, started: boolean): number {
  const place = hash32(`queue:${runId}`) >>> 2;
  return started ? place - 2 ** 30 : place;
}

/** Every place below this one belongs to a review that an adjudicator is waiting for. */
export const FIRST_ORDINARY_PLACE = -(2 ** 30);

/** A further review of a disputed run goes before all other work, since a ruling waits for it. */
export function extraReviewOrder(runId: string): number {
  return queueOrder(runId, true) + FIRST_ORDINARY_PLACE;
}

export interface QueueFields {
  state: 'open' | 'unqueued';
  reviewsWanted: number;
  openSlots: number;
  queueOrder: number;
}

/** Where a run with no reviews stands when it enters a project. */
export function queueFields(run: { id: string; outcome: Outcome }, policy: Policy): QueueFields {
  const wanted = policy.autoQueue && run.outcome !== 'succeeded' ? reviewsFor(run.id, policy) : 0;
  return {
    state: wanted > 0 ? 'open' : 'unqueued',
    reviewsWanted: wanted,
    openSlots: wanted,
    queueOrder: queueOrder(run.id, false),
  };
}
