import { z } from 'zod';

export const PACE_DAYS = 7;
const DAY = 86_400_000;

export interface Work {
  left: number;
  /** How many were done in the last `PACE_DAYS` days. */
  recent: number;
  /** When the first was done, in milliseconds since the epoch. */
  startedAt: number | null;
  /** Some of what is left has nobody who may do it. */
  blocked: boolean;
}

const outlookSchema = z.object({
  left: z.number(),
  perDay: z.number(),
  status: z.enum(['done', 'moving', 'idle', 'blocked']),
  /** A date in UTC, when the status is `moving`. */
  finish: z.string().nullable(),
});
export type Outlook = z.infer<typeof outlookSchema>;

export const forecastSchema = z.object({ reviews: outlookSchema, rulings: outlookSchema });
export type Forecast = z.infer<typeof forecastSchema>;

export function isoDay(time: number): string {
  return new Date(time).toISOString().slice(0, 10);
}

function outlook({ left, recent, startedAt, blocked }: Work, now: number): Outlook {
  // At least a day, so that one busy hour is not taken for a pace kept up day and night.
  const days = Math.min(PACE_DAYS, Math.max(1, (now - (startedAt ?? now)) / DAY));
  const perDay = recent / days;
  if (left === 0) return { left, perDay, status: 'done', finish: null };
  if (blocked || perDay === 0)
    return { left, perDay, status: blocked ? 'blocked' : 'idle', finish: null };
  return { left, perDay, status: 'moving', finish: isoDay(now + (left / perDay) * DAY) };
}

/** When each kind of work ends at its recent pace. The last ruling cannot precede the last review. */
export function forecast(reviewing: Work, ruling: Work, now: number): Forecast {
  const reviews = outlook(reviewing, now);
  const rulings = outlook(ruling, now);
  if (reviews.finish && rulings.finish && rulings.finish < reviews.finish) {
    return { reviews, rulings: { ...rulings, finish: reviews.finish } };
  }
  return { reviews, rulings };
}
