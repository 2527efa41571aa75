// The step at which each run's failure starts, for the figures and for the filter that opens them.
import { POSITION_BINS } from '@/lib/core/dashboard/corpus';
import type { StartSet } from '@/lib/core/insights/run-sets';
import { countedClassSql } from '../labels/counted-answers';
import { closedRuns, diagnosesOf, findingsOf, outcomeShownSql, RUNS } from '../labels/visibility';
import type { Viewer } from '../labels/visibility';
import { Prisma } from '../platform/db';

/** The viewer cannot see that the run `r` succeeded. */
export const mayHaveFailedSql = ({ project }: Viewer): Prisma.Sql =>
  Prisma.sql`NOT (r.outcome = 'succeeded' AND ${outcomeShownSql(project)})`;

/** One row for each run and source of labels. Where a label names several steps, the earliest. */
export function startLabelsSql(viewer: Viewer): Prisma.Sql {
  return Prisma.sql`(
    SELECT 'people' AS source, r.id AS "runId", r."finalStep" AS step, r."finalClass" AS class,
      NULL::text AS taxonomy,
      r."finalLabel" @> '{"assisted": true}' AS assisted
    FROM ${closedRuns(viewer)} r
    WHERE r."finalVerdict" IS NOT NULL AND NOT r."finalLabel" @> '{"origin": "model"}'
    UNION ALL
    (SELECT DISTINCT ON (v."runId") 'findings', v."runId", f.step, f.category, v.taxonomy, v.assisted
      FROM ${findingsOf(viewer)} v
      LEFT JOIN LATERAL jsonb_to_recordset(v.answer->'findings') AS f(step int, category text) ON TRUE
      WHERE v.origin <> 'model' ORDER BY v."runId", f.step, v.id, f.category)
    UNION ALL
    SELECT 'method:' || method, "runId", step, "failureClass", d.label->>'taxonomy', FALSE
    FROM ${diagnosesOf(viewer)} d
    WHERE NOT failed)`;
}

/** One source's labels, each with every facet as text. Classes count through their mapping. */
export async function startsSql(viewer: Viewer, from: string): Promise<Prisma.Sql> {
  const classOf = await countedClassSql(viewer);
  return Prisma.sql`(SELECT l."runId", l.step, l.assisted, s.actor, l.class AS "givenClass",
      ${classOf(Prisma.sql`l.taxonomy`, Prisma.sql`l.class`)} AS class,
      nullif(array_to_string(s.tools, ', '), '') AS tool,
      least(${POSITION_BINS - 1}::int,
        ${POSITION_BINS}::int * (l.step - 1) / greatest(1, r."stepCount" - 1))::text AS position
    FROM ${startLabelsSql(viewer)} l JOIN ${RUNS} r ON r.id = l."runId"
    LEFT JOIN "Step" s ON s."runId" = l."runId" AND s.number = l.step
    WHERE l.source = ${from} AND ${mayHaveFailedSql(viewer)})`;
}

export async function inStartSetSql(
  viewer: Viewer,
  { from, facet, value }: StartSet,
): Promise<Prisma.Sql> {
  const wanted =
    facet === 'step'
      ? Prisma.sql`(step IS NULL) = ${value === null}`
      : Prisma.sql`step IS NOT NULL AND ${Prisma.raw(`"${facet}"`)} IS NOT DISTINCT FROM ${value}::text`;
  // A filter that was saved earlier may name a class as the label gave it, before its mapping.
  const asGiven =
    facet === 'class'
      ? Prisma.sql`OR (step IS NOT NULL AND "givenClass" = ${value}::text
      AND NOT EXISTS (SELECT FROM starts WHERE class = ${value}::text))`
      : Prisma.empty;
  return Prisma.sql`r.id IN (WITH starts AS ${await startsSql(viewer, from)}
    SELECT "runId" FROM starts WHERE (${wanted}) ${asGiven})`;
}
