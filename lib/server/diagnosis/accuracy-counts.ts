// Scores diagnoses against people's labels in the database. Tasks with equal counts come back as one
// row, so the reply stays small however many runs there are.
import type { Accuracy, Basis } from '@/lib/core/api/accuracy';
import { defaultClass } from '@/lib/core/labels/compare-classes';
import { DEFAULT_TAXONOMY } from '@/lib/core/labels/taxonomy-presets';
import { classMap, derivedLabelsSql } from '../labels/counted-answers';
import { closedRuns, countRows, diagnosesOf } from '../labels/visibility';
import { sampleAnswersOf, type Viewer } from '../labels/visibility';
import { Prisma } from '../platform/db';
import { FACTS_VERSION } from '../steps/turns-and-errors';

/** One method's counts on each of `tasks` tasks. */
export interface TaskCounts {
  method: string;
  tasks: number;
  /** The runs with a labelled step, of which the next seven count some. */
  runs: number;
  hits: number;
  abstained: number;
  failed: number;
  withTurns: number;
  sameTurn: number;
  withClass: number;
  sameClass: number;
  /** The runs that it answered, of those in which people found nothing wrong. */
  sound: number;
  falseAlarms: number;
}

export interface Counts {
  labelled: Accuracy['labelled'];
  tasks: TaskCounts[];
  totals: {
    method: string;
    precedents: number;
    namesClasses: boolean;
    costed: number;
    tokens: number | null;
    setUps: number;
  }[];
  /** By a level of confidence, or by how far a panel's methods agree. */
  slices: { method: string; slice: string; sum: number; runs: number; tasks: number }[];
  pairs: { a: string; b: string; onlyA: number; onlyB: number; runs: number; tasks: number }[];
}

/** `task` is what an interval resamples. `turns` is null until they have been worked out. */
const RUN_FACTS = Prisma.sql`r.id, r.digest, coalesce('id:' || r."taskId", md5(r.task)) AS task,
  CASE WHEN r."factsVersion" >= ${FACTS_VERSION} THEN r."turnStarts" END AS turns`;

/** The labelled runs. `kind` is `step`, `sound` (nothing wrong), `assisted` or `other`. */
function labelledRuns(viewer: Viewer, basis: Basis): Prisma.Sql {
  if (basis === 'final') {
    // An open label gives way to the answer that was given blind in a random sample.
    return Prisma.sql`SELECT ${RUN_FACTS},
        CASE WHEN s.answer IS NULL THEN r."finalStep" ELSE (s.answer#>>'{steps,0}')::int END AS step,
        l."failureClass" AS class, l.taxonomy,
        CASE WHEN s.answer IS NULL AND (l.assisted OR l.open) THEN 'assisted'
          ELSE CASE coalesce(s.answer->>'verdict', r."finalVerdict"::text)
            WHEN 'decisive' THEN 'step' WHEN 'no_failure' THEN 'sound' ELSE 'other' END END AS kind
      FROM ${closedRuns(viewer)} r
        LEFT JOIN (SELECT DISTINCT ON ("runId") "runId", answer FROM ${sampleAnswersOf(viewer)} given
          WHERE answer IS NOT NULL AND NOT seen ORDER BY "runId", "sampleId") s
          ON s."runId" = r.id AND r."finalLabel" @> '{"open": true}',
        jsonb_to_record(coalesce(s.answer, r."finalLabel"))
          AS l(assisted boolean, open boolean, "failureClass" text, taxonomy text)
      WHERE r."finalVerdict" IS NOT NULL AND r."finalLabel"->>'origin' <> 'model'`;
  }
  const columns = Prisma.sql`${RUN_FACTS}, f.step, f.category AS class, v.taxonomy,
    CASE WHEN v.assisted THEN 'assisted' WHEN f.step IS NULL THEN 'sound' ELSE 'step' END AS kind`;
  return derivedLabelsSql(viewer, columns);
}

export function countScorable(viewer: Viewer, basis: Basis): Promise<number> {
  const labelled = Prisma.sql`(${labelledRuns(viewer, basis)})`;
  return countRows(viewer.db, labelled, Prisma.sql`kind IN ('step', 'sound')`);
}

/**
 * How far a panel's methods agree. Its confidence says so, and counts a method that failed and has no
 * vote. A panel that abstains has no confidence, so its votes are counted.
 */
const AGREEMENT = Prisma.sql`CASE a.confidence WHEN 'high' THEN 'all' WHEN 'medium' THEN 'most'
  WHEN 'low' THEN 'split' ELSE (
    SELECT CASE WHEN max(alike) < 2 OR 2 * max(alike) <= sum(alike) THEN 'split'
      WHEN count(*) = 1 THEN 'all' ELSE 'most' END
    FROM (SELECT count(*) AS alike FROM jsonb_array_elements(a.votes) vote
      GROUP BY vote->>'step') camps) END`;

const rows = (query: Prisma.Sql): Prisma.Sql =>
  Prisma.sql`(SELECT coalesce(json_agg(found), '[]') FROM (${query}) found)`;

/**
 * A diagnosis is not scored on a run whose ruling its method, or one of its panel's methods, was
 * given as a precedent for any run.
 */
export async function countAccuracy(viewer: Viewer, basis: Basis): Promise<Counts> {
  const classes = await classMap(viewer, defaultClass);
  const [counts] = await viewer.db.$queryRaw<[Counts]>`
    WITH truth AS MATERIALIZED (${labelledRuns(viewer, basis)}),
    answers AS MATERIALIZED (
      SELECT d."runId", d.method, d.step, d.failed, d."failureClass" AS class, l.taxonomy,
        l.confidence, l.votes, l.shown->'precedents' AS precedents,
        (l.cost->>'promptTokens')::float + (l.cost->>'replyTokens')::float AS tokens,
        concat_ws(' ', l.model, l."promptVersion", l."guidelineVersion") AS "setUp"
      FROM ${diagnosesOf(viewer)} d, jsonb_to_record(d.label) AS l(taxonomy text, confidence text,
        votes jsonb, shown jsonb, cost jsonb, model text, "promptVersion" text, "guidelineVersion" int)),
    given AS (
      SELECT digest, array_agg(DISTINCT method) AS methods
      FROM (SELECT DISTINCT method, precedents FROM answers WHERE precedents IS NOT NULL) lists,
        jsonb_array_elements_text(precedents) digest GROUP BY 1),
    matched AS MATERIALIZED (
      SELECT t.id, t.task, t.kind = 'step' AS "hasStep", a.method, a.failed, a.tokens,
        a."setUp", a.step IS NOT NULL AS named, a.class IS NOT NULL AS "namesClass",
        a.step IS NOT DISTINCT FROM t.step AND NOT a.failed AS hit,
        CASE WHEN t.turns IS NOT NULL THEN coalesce(a.step = t.step OR (cardinality(t.turns) > 0
          AND width_bucket(a.step, t.turns) = width_bucket(t.step, t.turns)), FALSE) END AS "sameTurn",
        CASE WHEN t.class IS NOT NULL THEN coalesce(
          CASE WHEN own.a = own.t THEN a.class = t.class
          ELSE ${classes}::jsonb->>(own.a || ' ' || a.class) = ${classes}::jsonb->>(own.t || ' ' || t.class)
          END, FALSE) END AS "sameClass",
        CASE WHEN a.votes IS NULL OR a.failed THEN a.confidence ELSE ${AGREEMENT} END AS slice,
        CASE WHEN g.methods IS NULL THEN FALSE ELSE a.method = ANY(g.methods) OR EXISTS (
          SELECT 1 FROM jsonb_array_elements(a.votes) vote WHERE vote->>'method' = ANY(g.methods))
          END AS precedent
      FROM truth t JOIN answers a ON a."runId" = t.id LEFT JOIN given g ON g.digest = t.digest,
        LATERAL (SELECT coalesce(a.taxonomy, ${DEFAULT_TAXONOMY.id}) AS a,
          coalesce(t.taxonomy, ${DEFAULT_TAXONOMY.id}) AS t) own
      WHERE t.kind IN ('step', 'sound')),
    scored AS NOT MATERIALIZED (SELECT * FROM matched WHERE NOT precedent)
    SELECT
      (SELECT json_build_object(
        'withStep', count(*) FILTER (WHERE kind = 'step'),
        'nothingWrong', count(*) FILTER (WHERE kind = 'sound'),
        'assisted', count(*) FILTER (WHERE kind = 'assisted'),
        'noSingleStep', count(*) FILTER (WHERE kind = 'other'),
        'withoutTurns', count(*) FILTER (WHERE kind = 'step' AND turns IS NULL)) FROM truth) AS labelled,
      ${rows(Prisma.sql`SELECT *, count(*) AS tasks FROM (
        SELECT method, count(*) FILTER (WHERE "hasStep") AS runs,
          count(*) FILTER (WHERE "hasStep" AND hit) AS hits,
          count(*) FILTER (WHERE "hasStep" AND NOT named AND NOT failed) AS abstained,
          count(*) FILTER (WHERE "hasStep" AND failed) AS failed,
          count("sameTurn") FILTER (WHERE "hasStep") AS "withTurns",
          count(*) FILTER (WHERE "hasStep" AND "sameTurn") AS "sameTurn",
          count("sameClass") FILTER (WHERE "hasStep") AS "withClass",
          count(*) FILTER (WHERE "hasStep" AND "sameClass") AS "sameClass",
          count(*) FILTER (WHERE NOT "hasStep" AND NOT failed) AS sound,
          count(*) FILTER (WHERE NOT "hasStep" AND named) AS "falseAlarms"
        FROM scored GROUP BY method, task) each GROUP BY 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11`)} AS tasks,
      ${rows(Prisma.sql`SELECT method, count(*) FILTER (WHERE precedent) AS precedents,
          coalesce(bool_or("namesClass") FILTER (WHERE NOT precedent), FALSE) AS "namesClasses",
          count(tokens) FILTER (WHERE NOT precedent) AS costed,
          avg(tokens) FILTER (WHERE NOT precedent) AS tokens,
          count(DISTINCT "setUp") FILTER (WHERE NOT precedent) AS "setUps"
        FROM matched GROUP BY method`)} AS totals,
      ${rows(Prisma.sql`SELECT *, count(*) AS tasks FROM (
        SELECT method, slice, count(*) FILTER (WHERE hit) AS sum, count(*) AS runs
        FROM scored WHERE slice IS NOT NULL GROUP BY method, slice, task) each GROUP BY 1, 2, 3, 4`)} AS slices,
      ${rows(Prisma.sql`SELECT *, count(*) AS tasks FROM (
        SELECT a.method AS a, b.method AS b, count(*) FILTER (WHERE a.hit AND NOT b.hit) AS "onlyA",
          count(*) FILTER (WHERE b.hit AND NOT a.hit) AS "onlyB", count(*) AS runs
        FROM scored a JOIN scored b ON b.id = a.id AND a.method < b.method COLLATE "C"
        WHERE a."hasStep" GROUP BY a.method, b.method, a.task) each GROUP BY 1, 2, 3, 4, 5`)} AS pairs`;
  return counts;
}
