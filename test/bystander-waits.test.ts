import { expect, it } from 'vitest';
import { during, overIdle, REQUESTS, ROUND_MS, waitsOf } from '@/bench/bystander/waits';

/** Sixty rounds in which every request takes that long. */
function rounds(ms: number) {
  return Array.from({ length: 60 }, (_, round) => round * ROUND_MS).flatMap((from) =>
    REQUESTS.map((request) => ({ request, from, to: from + ms, ownDelayMs: 0 })),
  );
}

it("shows one freeze in the bystander's 95th percentile, though it held up only one request", () => {
  const frozen = { request: 'save', from: 0, to: 3000, ownDelayMs: 0 } as const;
  const waits = waitsOf([...rounds(20), frozen]);
  expect(waits.save).toMatchObject({ sent: 61, median: 20, longest: 3000, p95: 2260 });
  expect(overIdle(waits, [waitsOf(rounds(40)), waitsOf(rounds(20))])).toBe(113);
});

it('counts a request that began before the heavy action, and none outside it', () => {
  const counted = during(rounds(20), [{ from: ROUND_MS + 10, to: 2 * ROUND_MS }]);
  expect(counted.map(({ from }) => from)).toEqual(REQUESTS.map(() => ROUND_MS));
});
