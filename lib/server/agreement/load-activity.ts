import type { Dashboard } from '@/lib/core/api/dashboard';
import { isoDay, PACE_DAYS, type Work } from '@/lib/core/dashboard/forecast';
import { medianSeconds, type ArmCell, type Timed } from '@/lib/core/dashboard/times';
import { askedSql } from '../labels/assistance';
import { reviewsOf, rulingsOf, UNFILTERED, visibleRuns, type Viewer } from '../labels/visibility';
import { Prisma } from '../platform/db';

const DAY = 86_400_000;
const SHOWN_DAYS = 30;

/** How much was done on a date, and how many whole days ago. */
type Day = { day: string; age: number; count: number; first: Date };
type Pace = Pick<Work, 'daily' | 'startedAt'>;

/** The start of the last `PACE_DAYS` spans of 24 hours. */
export const recentSince = (): Date => new Date(Date.now() - PACE_DAYS * DAY);
/** The date of a time in UTC, whatever the zone of the database's session. */
export const daySql = (time: Prisma.Sql): Prisma.Sql =>
  Prisma.sql`(${time} AT TIME ZONE 'UTC')::date`;
/** The time spent on the review `v`. One that came through the API has none, which is not 0. */
export const SECONDS = Prisma.sql`round(nullif(v."activeMs", 0) / 1000::float8)::int`;

/** Imported labels and calibration reviews are not the team's progress. */
const BY_MEMBER = Prisma.sql`(v."userId" IS NOT NULL AND v.kind IN ('standard', 'extra'))`;

/** To select from: members' reviews `v`, without their answers, and their runs `r`. */
export const memberReviews = (viewer: Viewer): Prisma.Sql =>
  Prisma.sql`${UNFILTERED.whoReviewed} v
    JOIN ${visibleRuns(viewer)} r ON r.id = v."runId" AND ${BY_MEMBER}`;

/** To select from: members' standing rulings `g`. */
export const memberRulings = (viewer: Viewer): Prisma.Sql =>
  Prisma.sql`(SELECT * FROM ${rulingsOf(viewer)} g
    WHERE g."userId" IS NOT NULL AND g.status = 'standing') g`;

function byDay({ db }: Viewer, time: Prisma.Sql, from: Prisma.Sql, now: number): Promise<Day[]> {
  return db.$queryRaw`
    SELECT day::text, age, count(*)::int, min(time) AS first FROM (
      SELECT ${time} AS time, ${daySql(time)} AS day,
        greatest(0, floor((${now}::float8 - date_part('epoch', ${time}) * 1000) / ${DAY}::int))::int AS age
      FROM ${from}) work
    GROUP BY work.day, age`;
}

const total = (rows: { count: number }[]): number => rows.reduce((sum, row) => sum + row.count, 0);

function pace(days: Day[]): Pace {
  return {
    daily: Array.from({ length: PACE_DAYS }, (_, at) =>
      total(days.filter(({ age }) => age === at)),
    ),
    startedAt: days.length ? Math.min(...days.map((day) => day.first.getTime())) : null,
  };
}

export async function loadActivity(
  viewer: Viewer,
  now: number,
): Promise<{ throughput: Dashboard['throughput']; reviews: Pace; rulings: Pace }> {
  const [reviews, rulings] = await Promise.all([
    byDay(viewer, Prisma.sql`v."submittedAt"`, memberReviews(viewer), now),
    byDay(viewer, Prisma.sql`g."createdAt"`, memberRulings(viewer), now),
  ]);
  const throughput = Array.from({ length: SHOWN_DAYS }, (_, at) => {
    const day = isoDay(now - (SHOWN_DAYS - 1 - at) * DAY);
    const count = (days: Day[]) => total(days.filter((row) => row.day === day));
    return { day, reviews: count(reviews), rulings: count(rulings) };
  });
  return { throughput, reviews: pace(reviews), rulings: pace(rulings) };
}

export function loadTimes(viewer: Viewer): Promise<Timed[]> {
  return viewer.db.$queryRaw`
    SELECT ${SECONDS} AS seconds, count(*)::int FROM ${memberReviews(viewer)} GROUP BY 1`;
}

export async function loadAnnotators(viewer: Viewer): Promise<Dashboard['annotators']> {
  const rows = await viewer.db.$queryRaw<
    (Omit<Dashboard['annotators'][number], 'medianSeconds'> & { times: string })[]
  >`
    SELECT u.id, u.name, work.reviews, work.recent, work.times FROM (
      SELECT v."userId", count(*)::int AS reviews, json_agg(${SECONDS})::text AS times,
        count(*) FILTER (WHERE v."submittedAt" > ${recentSince()})::int AS recent
      FROM ${memberReviews(viewer)} GROUP BY v."userId") work
    JOIN "User" u ON u.id = work."userId" ORDER BY u.name, u.id`;
  return rows.map(({ times, ...row }) => {
    const cells = (JSON.parse(times) as Timed['seconds'][]).map((seconds) => ({
      seconds,
      count: 1,
    }));
    return { ...row, medianSeconds: medianSeconds(cells) };
  });
}

/** A person chooses to ask a judge, so such a review belongs to neither of the random arms. */
const ASKED = Prisma.sql`(v.assisted AND ${askedSql(Prisma.sql`v."runId"`, Prisma.sql`v."userId"`)})`;

/**
 * The review `v` is from the period in which suggestions were shown. Assisted and blind reviews are
 * compared only within it, since people get faster with practice. Null if there was no such period.
 */
export async function inArmsSql(viewer: Viewer): Promise<Prisma.Sql | null> {
  const { db, project } = viewer;
  const [period] = await db.$queryRaw<{ first: Date | null; last: Date | null }[]>`
    SELECT min(least(a."createdAt", v."submittedAt")) AS first, max(v."submittedAt") AS last
    FROM ${reviewsOf(viewer)} v
    LEFT JOIN "Assignment" a ON a."runId" = v."runId" AND a."userId" = v."userId"
    WHERE ${BY_MEMBER} AND v.assisted AND v.kind = 'standard' AND NOT ${ASKED}`;
  if (!period?.first) return null;
  const until = project.policy.assistShare > 0 ? null : period.last;
  return Prisma.sql`(v.kind = 'standard' AND NOT ${ASKED}
    AND v."submittedAt" BETWEEN ${period.first} AND coalesce(${until}::timestamptz, 'infinity'))`;
}

export async function loadArms(viewer: Viewer): Promise<ArmCell[]> {
  const { db, project } = viewer;
  const inArms = await inArmsSql(viewer);
  if (!inArms) return [];
  return db.$queryRaw`
    WITH shown AS MATERIALIZED (
      SELECT "runId", "userId", (suggestion->'steps'->>0)::int AS step FROM "Assignment"
      WHERE "projectId" = ${project.id} AND suggestion->'steps'->>0 IS NOT NULL)
    SELECT v.assisted, ${SECONDS} AS seconds, count(*)::int,
      CASE WHEN suggested.step IS NOT NULL THEN v.steps = ARRAY[suggested.step] END AS matches
    FROM ${reviewsOf(viewer)} v
    LEFT JOIN shown own ON own."runId" = v."runId" AND own."userId" = v."userId"
    LEFT JOIN (SELECT "runId", min(step) AS step FROM shown GROUP BY 1) other ON other."runId" = v."runId"
    CROSS JOIN LATERAL (SELECT CASE WHEN v.assisted THEN own.step ELSE other.step END AS step) suggested
    WHERE ${BY_MEMBER} AND ${inArms}
    GROUP BY v.assisted, seconds, matches`;
}
