// Runs by their task. The figures on tasks and versions select from these tables, and so do the
// filters that open their runs.
import type { TaskSet, Versions } from '@/lib/core/insights/run-sets';
import { countedInModesSql, outcomeShownSql, type Viewer } from '../labels/visibility';
import { Prisma } from '../platform/db';
import { hasValueSql, metadataSql } from '../labels/field-values';

/** The task of the run `r`, as `taskOf` finds it. */
export const TASK_KEY = Prisma.sql`coalesce(r."taskId",
  CASE WHEN r.task ~ '\\S' THEN 'text:' || md5(r.task) ELSE 'run:' || r.digest END)`;

/** The runs whose outcome may be shown. `source` is `runTable` with a WHERE clause. */
export function trialsSql(viewer: Viewer, source: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`(SELECT r.id, ${TASK_KEY} AS task, r.digest AS run, r.trial, r.agent, r.model,
    ${metadataSql(viewer)} ->> 'version' AS version, r.outcome::text
    FROM ${source} AND ${outcomeShownSql(viewer.project)})`;
}

/** Those of either version. One with both values has the side `both`, and counts for neither. */
export function versionRunsSql(viewer: Viewer, source: Prisma.Sql, versions: Versions): Prisma.Sql {
  const has = (value: string) => hasValueSql(viewer, versions.by, value || null);
  return Prisma.sql`(SELECT *, CASE WHEN NOT after THEN 'before' WHEN NOT before THEN 'after' ELSE 'both' END AS side
    FROM (SELECT r.id, ${TASK_KEY} AS task, r.outcome::text, ${has(versions.before)} AS before,
        ${has(versions.after)} AS after, coalesce(${countedInModesSql(viewer)}, FALSE) AS "inModes"
      FROM ${source} AND ${outcomeShownSql(viewer.project)} OFFSET 0) t
    WHERE before OR after)`;
}

/** A row of `versionRunsSql` is compared. */
export const IS_COMPARED = Prisma.sql`(side <> 'both' AND outcome <> 'unknown')`;

/** As `taskKind`, over the window `task`. */
const KIND = Prisma.sql`CASE WHEN bool_or(outcome = 'failed') OVER task
    THEN CASE WHEN bool_or(outcome = 'succeeded') OVER task THEN 'mixed' ELSE 'alwaysFail' END
  WHEN bool_or(outcome = 'succeeded') OVER task THEN 'alwaysSucceed' ELSE 'unknown' END`;

const successRate = (side: string): Prisma.Sql =>
  Prisma.sql`avg((outcome = 'succeeded')::int::float) FILTER (WHERE side = ${side}) OVER task`;

/** As `taskChange`. */
const CHANGE = Prisma.sql`CASE WHEN "rateAfter" IS NULL THEN 'onlyBefore'
  WHEN "rateBefore" IS NULL THEN 'onlyAfter' WHEN "rateAfter" = "rateBefore" THEN 'same'
  WHEN "rateAfter" > "rateBefore" THEN 'fixed' ELSE 'regressed' END`;

/** The run `r` is in the set. `source` holds the runs that the set's `among` chooses. */
export function inTaskSetSql(viewer: Viewer, source: Prisma.Sql, set: TaskSet): Prisma.Sql {
  if (!('by' in set)) {
    return Prisma.sql`r.id IN (SELECT id FROM (
      SELECT id, ${KIND} AS kind FROM ${trialsSql(viewer, source)} t WINDOW task AS (PARTITION BY task)
    ) t WHERE ${set.kind}::text IN (kind, 'any'))`;
  }
  const kinds = set.kind === 'paired' ? ['fixed', 'regressed', 'same'] : [set.kind];
  return Prisma.sql`r.id IN (SELECT id FROM (
    SELECT id, side, ${successRate('before')} AS "rateBefore", ${successRate('after')} AS "rateAfter"
    FROM ${versionRunsSql(viewer, source, set)} t
    WHERE ${IS_COMPARED} AND ("inModes" OR NOT ${set.inModes ?? false}::boolean)
    WINDOW task AS (PARTITION BY task)
  ) t WHERE ${CHANGE} = ANY(${kinds}::text[]) AND side = coalesce(${set.side ?? null}::text, side))`;
}
