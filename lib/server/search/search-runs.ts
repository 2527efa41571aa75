import type { SearchHit } from '@/lib/core/api/run-table';
import { searchTerms, wordQuery, type SearchTerm } from '@/lib/core/campaign/search-terms';
import type { Viewer } from '../labels/visibility';
import { Prisma } from '../platform/db';
import { STEP_TEXT } from './step-text';

const BEFORE = 40;
const AROUND = 220;

/** On "Step" s. Looking for a word in the stored JSON is much cheaper than taking it apart. */
function stepMatchesSql({ words, pattern }: SearchTerm): Prisma.Sql {
  const longest = words.reduce((best, word) => (word.length > best.length ? word : best), '');
  return Prisma.sql`CASE WHEN s.parts ILIKE ${`%${longest}%`} THEN ${STEP_TEXT} ~ ${pattern} END`;
}

function scanSql(terms: SearchTerm[]): Prisma.Sql {
  // As EXISTS, the planner could choose to read the steps of every run of every project.
  const found = terms.map(
    (term) => Prisma.sql`(r.task ~ ${term.pattern} OR coalesce((
      SELECT TRUE FROM "Step" s WHERE s."runId" = r.id AND ${stepMatchesSql(term)} LIMIT 1), FALSE))`,
  );
  return Prisma.join([Prisma.sql`TRUE`, ...found], ' AND ');
}

/** On "Run" r: it matches the query. Runs that the index lacks are read, so none is missed. */
export async function searchSql({ db, project }: Viewer, query: string): Promise<Prisma.Sql> {
  const terms = searchTerms(query);
  if (terms.length === 0) return Prisma.sql`TRUE`;
  const words = wordQuery(terms);
  const [index] = words
    ? await db.$queryRaw<{ likely: number[]; unindexed: number[] }[]>`
        SELECT runs_with_words(${project.id}::int, ${words}::text::tsquery) AS likely,
          ARRAY(SELECT r.id FROM "Run" r WHERE r."projectId" = ${project.id} AND NOT EXISTS (
            SELECT 1 FROM "RunWords" w WHERE w."runId" = r.id AND w.words IS NOT NULL)) AS unindexed`
    : [];
  const text = index
    ? Prisma.sql`CASE
        WHEN r.id = ANY(${index.likely}::int[])
          THEN ${scanSql(terms.filter((term) => !term.settledByIndex))}
        WHEN r.id = ANY(${index.unindexed}::int[]) THEN ${scanSql(terms)} END`
    : scanSql(terms);
  return Prisma.sql`(${query.trim()} IN (r.digest, r."sourceId", r."taskId") OR ${text})`;
}

/**
 * Where the query's first term first appears in each of these runs. A system prompt comes last,
 * since it would give every run the same hit.
 */
export async function firstHits(
  { db }: Viewer,
  runIds: number[],
  query: string,
): Promise<Map<number, SearchHit>> {
  const [term] = searchTerms(query);
  if (!term) return new Map();
  const firstStep = (system: boolean): Prisma.Sql => Prisma.sql`(
    SELECT s.number AS step, ${STEP_TEXT} AS text FROM "Step" s
    WHERE s."runId" = r.id AND (s.role = 'system') = ${system}::boolean AND ${stepMatchesSql(term)}
    ORDER BY s.number LIMIT 1)`;
  const rows = await db.$queryRaw<(SearchHit & { id: number })[]>`
    SELECT r.id, found.step, located.match,
      CASE WHEN at > ${BEFORE + 1}::int THEN '…' ELSE '' END ||
      substr(found.text, greatest(1, at - ${BEFORE}::int), least(at - 1, ${BEFORE}::int)) AS before,
      substr(found.text, at + length(located.match), ${AROUND}::int) AS after
    FROM "Run" r,
      LATERAL (${firstStep(false)} UNION ALL ${firstStep(true)}
        UNION ALL (SELECT NULL, r.task WHERE r.task ~ ${term.pattern}) LIMIT 1) found,
      LATERAL (SELECT substring(found.text FROM ${term.pattern}::text) AS match OFFSET 0) located,
      strpos(found.text, located.match) AS at
    WHERE r.id = ANY(${runIds}::int[])`;
  return new Map(rows.map(({ id, ...hit }) => [id, hit]));
}
