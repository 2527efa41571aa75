// Which runs are in which failure mode, and what it is called. A mode tells what rules or a model
// made of a run, so it shows where diagnoses do. It is counted by outcome, so that must show too.
import { NO_MODE } from '@/lib/core/api/modes';
import { SIGNS_VERSION } from '@/lib/eval/insights/signs';
import { Prisma, type Row } from '../../platform/db';
import { type Viewer, type Table, openedSql, outcomeShownSql, gradingShownSql } from './rule';
import { RUNS } from './runs';

export interface ModeRun {
  runId: number;
  /** The mode's id, after any merge. */
  mode: string;
  step: number | null;
}

/** The viewer may know which modes the run `r` is in. */
function modesShownSql(viewer: Viewer): Prisma.Sql {
  return Prisma.sql`(${openedSql(viewer)} AND ${outcomeShownSql(viewer.project)})`;
}

/** The revision of a project's constraints that is in force, or 0. */
export function constraintsRevisionSql(projectId: Prisma.Sql | number): Prisma.Sql {
  return Prisma.sql`(
    SELECT coalesce(max(revision), 0) FROM "ConstraintFile" WHERE "projectId" = ${projectId})`;
}

/** The run `r` has yet to be read with today's rules and constraints. */
export function awaitsSignsSql(projectId: number): Prisma.Sql {
  return Prisma.sql`(r."signsVersion" < ${SIGNS_VERSION} OR r."signsRevision" < ${constraintsRevisionSql(projectId)})`;
}

/** The runs that failure modes are counted over. While new rules read one, its old signs stand. */
export function countedInModesSql(viewer: Viewer): Prisma.Sql {
  return Prisma.sql`(${modesShownSql(viewer)} AND r."signsVersion" > 0)`;
}

/** The rows of "Sign" or "ModeChoice" that the viewer may know of. */
export function shownOf(viewer: Viewer, table: 'Sign' | 'ModeChoice'): Prisma.Sql {
  return Prisma.sql`(SELECT l.* FROM ${Prisma.raw(`"${table}"`)} l JOIN ${RUNS} r ON r.id = l."runId"
    WHERE ${countedInModesSql(viewer)}
      AND (NOT l."usesGrading" OR ${gradingShownSql(viewer.project)}))`;
}

/** As `modeRuns`, before merging: `part` is the mode that the run was found or put in. */
export function modeParts(
  viewer: Viewer,
): Table<ModeRun & { part: string; usesGrading: boolean; how: string }> {
  return Prisma.sql`(
    SELECT e."runId", coalesce(m."mergedInto", e.mode) AS mode, e.mode AS part, e.step,
      e."usesGrading", e.how
    FROM (
      SELECT "runId", mode, step, "usesGrading", 'rules' AS how FROM ${shownOf(viewer, 'Sign')} s
      WHERE NOT EXISTS (SELECT 1 FROM "ModeChoice" c
        WHERE c."runId" = s."runId" AND c.mode = s.mode AND NOT c.belongs)
      UNION ALL
      SELECT "runId", mode, step, "usesGrading", CASE WHEN "byModel" THEN 'model' ELSE 'person' END
      FROM ${shownOf(viewer, 'ModeChoice')} c WHERE belongs) e
    LEFT JOIN "Mode" m ON m."projectId" = ${viewer.project.id} AND m.id = e.mode)`;
}

/** One row for each run in each mode, successes included, with people's edits applied. */
export function modeRuns(viewer: Viewer): Table<ModeRun> {
  return Prisma.sql`(SELECT "runId", mode, min(step) AS step FROM ${modeParts(viewer)} p GROUP BY 1, 2)`;
}

/** The run `r` is in one of these modes, whose ids are joined by commas, or in `none`. */
export function inModeSql(viewer: Viewer, modes: string): Prisma.Sql {
  const parts = Prisma.sql`SELECT DISTINCT "runId" FROM ${modeParts(viewer)} p`;
  if (modes === 'none') {
    return Prisma.sql`(${countedInModesSql(viewer)} AND r.id NOT IN (${parts}))`;
  }
  const ids = modes.split(',');
  // IS TRUE makes Postgres hash the list once, even before it has statistics on a new import.
  return Prisma.sql`((r.id IN (${parts}
    WHERE mode = ANY(${ids}::text[]) OR part = ANY(${ids}::text[]))) IS TRUE)`;
}

/** The viewer may read the name and description of the mode `m`. */
function nameShownSql(viewer: Viewer): Prisma.Sql {
  return Prisma.sql`NOT EXISTS (SELECT 1 FROM unnest(m."namedFrom") source(id) JOIN ${RUNS} r USING (id)
    WHERE (${modesShownSql(viewer)}
      AND (NOT m."usesGrading" OR ${gradingShownSql(viewer.project)})) IS NOT TRUE)`;
}

/**
 * The project's modes that have been named or edited. Where the viewer may not read the name,
 * `nameHidden` is set and the name and description are null.
 */
export function modesOf(viewer: Viewer): Table<Row.Mode & { nameHidden: boolean }> {
  return Prisma.sql`(SELECT m.id, m.origin, m.method, m."mergedInto", m."namedFrom", m."usesGrading",
      m."createdAt", NOT shown AS "nameHidden",
      CASE WHEN shown THEN m.name END AS name, CASE WHEN shown THEN m.description END AS description
    FROM "Mode" m, LATERAL (SELECT ${nameShownSql(viewer)} AS shown OFFSET 0) seen
    WHERE m."projectId" = ${viewer.project.id})`;
}

/** The ids of the modes whose names, given or found by rules, come only from runs out of view. */
export function hiddenNames(viewer: Viewer): Table<{ id: string }> {
  return Prisma.sql`(SELECT id FROM ${modesOf(viewer)} m WHERE "nameHidden"
    UNION (SELECT s.mode FROM "Sign" s JOIN "Run" r ON r.id = s."runId"
        WHERE r."projectId" = ${viewer.project.id}
      EXCEPT SELECT mode FROM ${shownOf(viewer, 'Sign')} s))`;
}

/** Each mode in which the viewer knows of a run, even one that was taken out, and where it counts. */
export function knownModes(viewer: Viewer): Prisma.Sql {
  return Prisma.sql`(SELECT known.mode AS part, coalesce(m."mergedInto", known.mode) AS mode
    FROM (SELECT mode FROM ${shownOf(viewer, 'Sign')} s
      UNION SELECT mode FROM ${shownOf(viewer, 'ModeChoice')} c WHERE mode <> ${NO_MODE}) known
    LEFT JOIN "Mode" m ON m."projectId" = ${viewer.project.id} AND m.id = known.mode)`;
}

/** The runs in view that a model has sorted, or a person has put in or taken out of a named mode. */
export function sortedRuns(viewer: Viewer): Table<Pick<Row.ModeChoice, 'runId' | 'mode'>> {
  return Prisma.sql`(SELECT c."runId", c.mode FROM "ModeChoice" c JOIN "Run" r ON r.id = c."runId"
    WHERE ${countedInModesSql(viewer)} AND (c."byModel" OR c.mode IN (
      SELECT id FROM "Mode" WHERE "projectId" = ${viewer.project.id} AND origin <> 'rules')))`;
}

/** What rules found for each of these modes, in the first run in view that shows it. */
export function firstSigns(viewer: Viewer, ids: string[]): Table<Pick<Row.Sign, 'mode' | 'sign'>> {
  return Prisma.sql`(SELECT mode, sign FROM "Sign" JOIN (
    SELECT mode, min("runId") AS "runId" FROM ${shownOf(viewer, 'Sign')} s
    WHERE mode = ANY(${ids}::text[]) GROUP BY 1) first USING (mode, "runId"))`;
}
