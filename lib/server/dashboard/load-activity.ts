import type { Dashboard } from '@/lib/core/api/dashboard';
import type { ArmCell, Timed } from '@/lib/core/dashboard/arms';
import { isoDay, PACE_DAYS, type Work } from '@/lib/core/dashboard/forecast';
import { closedSql, visibleSql, type Viewer } from '../labels/visibility';
import { Prisma } from '../platform/db';

const DAY = 86_400_000;
const SHOWN_DAYS = 30;

type Day = { day: string; count: number; recent: number; first: Date };
type Pace = Pick<Work, 'recent' | 'startedAt'>;

const RECENT = Prisma.sql`now() - make_interval(days => ${PACE_DAYS})`;
/** A review with no recorded time came through the API, and is not one of zero seconds. */
const SECONDS = Prisma.sql`round(nullif(v."activeMs", 0) / 1000::float8)::int`;

/** Members' reviews of queued runs. Imports and calibration are not progress. */
function reviewsSql(runs: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`"Review" v JOIN "Run" r ON r.id = v."runId"
    AND ${runs} AND v."userId" IS NOT NULL AND v.kind IN ('standard', 'extra')`;
}

function byDay({ db }: Viewer, time: Prisma.Sql, from: Prisma.Sql): Promise<Day[]> {
  return db.$queryRaw`
    SELECT ${time}::date::text AS day, count(*)::int, min(${time}) AS first,
      count(*) FILTER (WHERE ${time} > ${RECENT})::int AS recent
    FROM ${from} GROUP BY ${time}::date`;
}

function pace(days: Day[]): Pace {
  return {
    recent: days.reduce((sum, day) => sum + day.recent, 0),
    startedAt: days.length ? Math.min(...days.map((day) => day.first.getTime())) : null,
  };
}

export async function loadActivity(
  viewer: Viewer,
  now: number,
): Promise<{ throughput: Dashboard['throughput']; reviews: Pace; rulings: Pace }> {
  const [reviews, rulings] = await Promise.all([
    byDay(viewer, Prisma.sql`v."submittedAt"`, reviewsSql(visibleSql(viewer))),
    byDay(
      viewer,
      Prisma.sql`g."createdAt"`,
      Prisma.sql`"Ruling" g JOIN "Run" r ON r.id = g."runId"
        AND ${visibleSql(viewer)} AND g."userId" IS NOT NULL AND g.status = 'standing'`,
    ),
  ]);
  const throughput = Array.from({ length: SHOWN_DAYS }, (_, at) => {
    const day = isoDay(now - (SHOWN_DAYS - 1 - at) * DAY);
    const count = (days: Day[]) => days.find((row) => row.day === day)?.count ?? 0;
    return { day, reviews: count(reviews), rulings: count(rulings) };
  });
  return { throughput, reviews: pace(reviews), rulings: pace(rulings) };
}

export function loadTimes(viewer: Viewer): Promise<Timed[]> {
  return viewer.db.$queryRaw`
    SELECT ${SECONDS} AS seconds, count(*)::int FROM ${reviewsSql(visibleSql(viewer))} GROUP BY 1`;
}

export function loadAnnotators(viewer: Viewer): Promise<Dashboard['annotators']> {
  return viewer.db.$queryRaw`
    SELECT u.name, work.reviews, work.recent, work."medianSeconds" FROM (
      SELECT v."userId", count(*)::int AS reviews,
        count(*) FILTER (WHERE v."submittedAt" > ${RECENT})::int AS recent,
        percentile_cont(0.5) WITHIN GROUP (ORDER BY ${SECONDS}) AS "medianSeconds"
      FROM ${reviewsSql(visibleSql(viewer))} GROUP BY v."userId") work
    JOIN "User" u ON u.id = work."userId" ORDER BY u.name, u.id`;
}

/** Reviews from the period in which suggestions were shown, since people get faster with practice. */
export async function loadArms(viewer: Viewer): Promise<ArmCell[]> {
  const { db, project } = viewer;
  const [period] = await db.$queryRaw<{ first: Date | null; last: Date | null }[]>`
    SELECT min(least(a."createdAt", v."submittedAt")) AS first, max(v."submittedAt") AS last
    FROM ${reviewsSql(closedSql(viewer))}
    LEFT JOIN "Assignment" a ON a."runId" = v."runId" AND a."userId" = v."userId"
    WHERE v.assisted AND v.kind = 'standard'`;
  if (!period?.first) return [];
  const until = project.policy.assistShare > 0 ? null : period.last;
  return db.$queryRaw`
    WITH shown AS MATERIALIZED (
      SELECT "runId", "userId", (suggestion->'steps'->>0)::int AS step FROM "Assignment"
      WHERE "projectId" = ${project.id} AND suggestion->'steps'->>0 IS NOT NULL)
    SELECT v.assisted, ${SECONDS} AS seconds, count(*)::int,
      CASE WHEN suggested.step IS NOT NULL THEN v.steps = ARRAY[suggested.step] END AS matches
    FROM ${reviewsSql(closedSql(viewer))}
    LEFT JOIN shown own ON own."runId" = v."runId" AND own."userId" = v."userId"
    LEFT JOIN (SELECT "runId", min(step) AS step FROM shown GROUP BY 1) other ON other."runId" = v."runId"
    CROSS JOIN LATERAL (SELECT CASE WHEN v.assisted THEN own.step ELSE other.step END AS step) suggested
    WHERE v.kind = 'standard'
      AND v."submittedAt" BETWEEN ${period.first} AND coalesce(${until}::timestamptz, 'infinity')
    GROUP BY v.assisted, seconds, matches`;
}
