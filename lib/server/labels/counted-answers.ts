// A method's and people's answers as shares count them: a verdict, and a class in common terms.
// The figures and the links from them to the table of runs both select from these.
import { countedClass } from '@/lib/core/labels/compare-classes';
import { DEFAULT_TAXONOMY, TAXONOMY_PRESETS } from '@/lib/core/labels/taxonomy-presets';
import { Prisma } from '../platform/db';
import { projectTaxonomies } from './current-guideline';
import { diagnosesOf, findingsOf, openedRuns, sampleAnswersOf, type Viewer } from './visibility';

/** Each is a table with one row a run, of `runId`, `verdict` and `class`. */
export interface CountedAnswers {
  /** Also has `createdAt`. A diagnosis with no step is `no_failure`. */
  byMethod(method: string): Prisma.Sql;
  /** The final label, or else a data set's findings. Also has `blind` and `ruled`. */
  byPeople: Prisma.Sql;
  /** The blind labels of a sample's drawn runs. Also has `ruled`, and `seen` if it was hidden. */
  inSample(sample: number): Prisma.Sql;
}

/** What each class is compared or counted as, under "taxonomy class", as JSON. */
export async function classMap({ db, project }: Viewer, as: typeof countedClass): Promise<string> {
  const own = await projectTaxonomies(db, project.id);
  const entries = [...own, ...TAXONOMY_PRESETS].flatMap(({ id: taxonomy, classes }) =>
    classes.map(({ id }) => [`${taxonomy} ${id}`, as({ taxonomy, failureClass: id }, own)]),
  );
  return JSON.stringify(Object.fromEntries(entries));
}

/**
 * These columns for each run `r` that has only findings: `v` is the label and `f` the finding that
 * stands for it. This is `DERIVED_RULE`, by which an evaluation derives a step too.
 */
export function derivedLabelsSql(viewer: Viewer, columns: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`SELECT DISTINCT ON (r.id) ${columns}
    FROM ${openedRuns(viewer)} r JOIN ${findingsOf(viewer)} v ON v."runId" = r.id
      LEFT JOIN LATERAL jsonb_to_recordset(v.answer->'findings')
        AS f(step int, impact text, category text) ON TRUE
    WHERE r.state IN ('unqueued', 'open') AND v.origin <> 'model'
    ORDER BY r.id, v.assisted, array_position(ARRAY['high', 'medium', 'low'], f.impact), f.step, v.id`;
}

/** `countedClass` in SQL, given a class's taxonomy and id. */
export async function countedClassSql(
  viewer: Viewer,
): Promise<(taxonomy: Prisma.Sql, id: Prisma.Sql) => Prisma.Sql> {
  const classes = await classMap(viewer, countedClass);
  return (taxonomy, id) => Prisma.sql`coalesce(
    ${classes}::jsonb->>(coalesce(${taxonomy}, ${DEFAULT_TAXONOMY.id}) || ' ' || (${id})), ${id})`;
}

export async function countedAnswers(viewer: Viewer): Promise<CountedAnswers> {
  const classOf = await countedClassSql(viewer);

  const derived = Prisma.sql`r.id, CASE WHEN f.step IS NULL THEN 'no_failure' ELSE 'decisive' END,
    ${classOf(Prisma.sql`v.taxonomy`, Prisma.sql`f.category`)}, NOT v.assisted, FALSE, 1`;
  const byPeople = Prisma.sql`(SELECT DISTINCT ON ("runId") * FROM (
      SELECT r.id AS "runId", r."finalVerdict" AS verdict,
        CASE WHEN r."finalVerdict" <> 'no_failure' THEN r."finalClass" END AS class,
        NOT (r."finalLabel" @> '{"assisted": true}' OR r."finalLabel" @> '{"open": true}') AS blind,
        r.state = 'ruled' AND r."finalLabel"->>'origin' = 'person' AS ruled, 0 AS rank
      FROM ${openedRuns(viewer)} r
      WHERE r."finalVerdict" IS NOT NULL AND r."finalLabel"->>'origin' <> 'model'
      UNION ALL (${derivedLabelsSql(viewer, derived)})
    ) labels ORDER BY "runId", blind DESC, rank)`;

  return {
    byPeople,
    byMethod: (method) => Prisma.sql`(SELECT d."runId", d."createdAt",
        CASE WHEN d.step IS NULL THEN 'no_failure' WHEN d.verdict = 'compound' THEN 'compound'
          ELSE 'decisive' END AS verdict,
        CASE WHEN d.step IS NOT NULL
          THEN ${classOf(Prisma.sql`d.label->>'taxonomy'`, Prisma.sql`d."failureClass"`)} END AS class
      FROM ${diagnosesOf(viewer)} d WHERE d.method = ${method} AND NOT d.failed)`,
    inSample: (sample) => Prisma.sql`(SELECT s."runId",
        coalesce(s.answer->>'verdict', p.verdict) AS verdict,
        CASE WHEN s.answer IS NULL THEN p.class WHEN s.answer->>'verdict' <> 'no_failure'
          THEN ${classOf(Prisma.sql`s.answer->>'taxonomy'`, Prisma.sql`s.answer->>'failureClass'`)} END AS class,
        CASE WHEN s.answer IS NOT NULL THEN s.seen END AS seen, s.answer IS NULL AND p.ruled AS ruled
      FROM ${sampleAnswersOf(viewer)} s JOIN "Sample" drawn ON drawn.id = s."sampleId"
        LEFT JOIN ${byPeople} p ON p."runId" = s."runId" AND p.blind
      WHERE drawn.id = ${sample} AND s.place <= drawn.size
        AND (s.answer IS NOT NULL OR p.verdict IS NOT NULL))`,
  };
}
