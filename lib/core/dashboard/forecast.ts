import { z } from 'zod';

export const PACE_DAYS = 7;
const DAY = 86_400_000;
/** The 97.5th percentile of Student's t, from 1 degree of freedom up to `PACE_DAYS` - 1. */
const STUDENT = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447];
/** A range that ends later than this has no end worth stating. */
const FURTHEST_DAYS = 3650;

export interface Work {
  left: number;
  /** How many were done in each of the last `PACE_DAYS` spans of 24 hours, the latest first. */
  daily: number[];
  /** When the first was done, in milliseconds since the epoch. */
  startedAt: number | null;
  /** Some of what is left has nobody who may do it. */
  blocked: boolean;
}

const rangeSchema = z.object({
  earliest: z.string(),
  /** Null when the pace's interval reaches down to a standstill. */
  latest: z.string().nullable(),
  /** The whole days from which the spread of the pace is known. */
  days: z.number(),
});
type FinishRange = z.infer<typeof rangeSchema>;

const outlookSchema = z.object({
  left: z.number(),
  perDay: z.number(),
  status: z.enum(['done', 'moving', 'idle', 'blocked']),
  /** A date in UTC, when the status is `moving`. */
  finish: z.string().nullable(),
  /** The finish at either end of the pace's 95% interval. It takes two whole days of work. */
  range: rangeSchema.nullable(),
});
export type Outlook = z.infer<typeof outlookSchema>;

export const forecastSchema = z.object({ reviews: outlookSchema, rulings: outlookSchema });
export type Forecast = z.infer<typeof forecastSchema>;

export function isoDay(time: number): string {
  return new Date(time).toISOString().slice(0, 10);
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/**
 * The counts from which the pace is taken. People work for part of each day, so only whole spans of
 * 24 hours count: two working days are over 32 hours after the first began. The span in which work
 * started is left out, unless the others hold nothing.
 */
function pacedDays({ daily, startedAt }: Work, now: number): number[] {
  const whole = Math.floor((now - (startedAt ?? now)) / DAY);
  const days = sum(daily.slice(0, whole)) > 0 ? whole : whole + 1;
  return Array.from({ length: Math.min(PACE_DAYS, Math.max(1, days)) }, (_, at) => daily[at] ?? 0);
}

function rangeOf(left: number, whole: number[], now: number): FinishRange | null {
  const t = STUDENT[whole.length - 2];
  if (t === undefined) return null;
  const mean = sum(whole) / whole.length;
  const variance = sum(whole.map((count) => (count - mean) ** 2)) / (whole.length - 1);
  // A few days can be alike by luck, so they are taken to vary at least as a Poisson count does.
  const margin = t * Math.sqrt(Math.max(variance, mean) / whole.length);
  const longest = left / Math.max(0, mean - margin);
  return {
    earliest: isoDay(now + (left / (mean + margin)) * DAY),
    latest: longest > FURTHEST_DAYS ? null : isoDay(now + longest * DAY),
    days: whole.length,
  };
}

function outlook(work: Work, now: number): Outlook {
  const { left, blocked } = work;
  const days = pacedDays(work, now);
  const perDay = sum(days) / days.length;
  const undated = { left, perDay, finish: null, range: null };
  if (left === 0) return { ...undated, status: 'done' };
  if (blocked || perDay === 0) return { ...undated, status: blocked ? 'blocked' : 'idle' };
  const finish = isoDay(now + (left / perDay) * DAY);
  return { left, perDay, status: 'moving', finish, range: rangeOf(left, days, now) };
}

const later = (a: string, b: string): string => (a > b ? a : b);

/** When each kind of work ends at its recent pace. The last ruling cannot precede the last review. */
export function forecast(reviewing: Work, ruling: Work, now: number): Forecast {
  const reviews = outlook(reviewing, now);
  const rulings = outlook(ruling, now);
  if (!reviews.finish || !rulings.finish) return { reviews, rulings };
  const [a, b] = [reviews.range, rulings.range];
  const range = a &&
    b && {
      earliest: later(a.earliest, b.earliest),
      latest: a.latest && b.latest && later(a.latest, b.latest),
      days: Math.min(a.days, b.days),
    };
  return { reviews, rulings: { ...rulings, finish: later(reviews.finish, rulings.finish), range } };
}
