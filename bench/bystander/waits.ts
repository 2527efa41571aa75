import { median, percentile } from '../support/timing';

/** The reviewer starts a round of all the requests this often. */
export const ROUND_MS = 200;
export const REQUESTS = ['claim', 'open', 'save', 'submit'] as const;
export type Request = (typeof REQUESTS)[number];

export interface Period {
  from: number;
  to: number;
}

export interface Sample extends Period {
  request: Request;
  /** The longest that the reviewer's own process went between two ticks of a 10 ms timer. */
  ownDelayMs: number;
}

export interface Figures {
  sent: number;
  median: number;
  p95: number;
  longest: number;
  rawMs: number[];
}
export type Waits = Record<Request, Figures>;

/** A clock that processes share. */
export function now(): number {
  return performance.timeOrigin + performance.now();
}

/**
 * A stall holds up one request, and the rounds that were due meanwhile are never sent. Counting
 * that as one slow request in many would hide it, so each gets the wait that it would have had.
 */
export function withMissedRounds(times: number[]): number[] {
  return times.flatMap((time) =>
    Array.from({ length: Math.max(1, Math.floor(time / ROUND_MS)) }, (_, n) => time - n * ROUND_MS),
  );
}

/** The requests that were under way at any moment of these periods. */
export function during(samples: Sample[], periods: Period[]): Sample[] {
  return samples.filter((one) => periods.some(({ from, to }) => one.from < to && one.to > from));
}

const tenths = (time: number): number => Number(time.toFixed(1));

export function waitsOf(samples: Sample[]): Waits {
  function figures(request: Request): Figures {
    const sent = samples.filter((one) => one.request === request).map(({ from, to }) => to - from);
    // One long stall can keep a kind of request from being sent at all. It shows in another kind.
    const all = sent.length ? withMissedRounds(sent) : [0];
    return {
      sent: sent.length,
      median: tenths(median(all)),
      p95: tenths(percentile(all, 0.95)),
      longest: tenths(Math.max(...all)),
      rawMs: sent.map(Math.round),
    };
  }
  return Object.fromEntries(REQUESTS.map((request) => [request, figures(request)])) as Waits;
}

/** The worst request's 95th percentile, over the lowest that it had on the idle server. */
export function overIdle(busy: Waits, idle: Waits[]): number {
  const ratios = REQUESTS.map(
    (request) => busy[request].p95 / Math.min(...idle.map((waits) => waits[request].p95)),
  );
  return Number(Math.max(...ratios).toFixed(2));
}
