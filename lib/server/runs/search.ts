import type { SearchHit } from '@/lib/core/api/run-table';
import {
  indexWords,
  searchTerms,
  wordQuery,
  type SearchTerm,
} from '@/lib/core/run-table/search-terms';
import { RUNS, type Viewer } from '../labels/visibility';
import { db, Prisma } from '../platform/db';
import { createPacer } from '../platform/jobs/give-way';
import { HAS_ALL_STEPS, recentImport } from '../steps/read-steps';
import { updateStepFacts } from '../steps/turns-and-errors';

/**
 * The text of the step `s` that search sees. Arguments are usually JSON, where an escaped line break
 * would otherwise join its "n" to the next word.
 */
const STEP_TEXT = Prisma.sql`(
  SELECT coalesce(string_agg(concat_ws(' ', p.name, p.text, replace(p.arguments, '\\n', ' ')), ' '), '')
  FROM jsonb_to_recordset(s.parts::jsonb) AS p(name text, text text, arguments text))`;

/** A run past either limit is not indexed but scanned. A tsvector holds up to 1 MB. */
const MOST_CHARACTERS = 16_000_000;
const MOST_WORDS = 35_000;
/** What is read at once. */
const BATCH_RUNS = 100;
const BATCH_CHARACTERS = 4_000_000;
const TURN_MS = 45_000;

interface Waiting {
  id: number;
  task: string;
  size: number;
}

async function nextBatch(after: number): Promise<Waiting[]> {
  return db().$queryRaw<Waiting[]>`
    SELECT id, task, size FROM (
      SELECT *, sum(size) OVER (ORDER BY id) - size AS before FROM (
        SELECT r.id, r.task, octet_length(r.task) +
          (SELECT coalesce(sum(size), 0)::float FROM "Step" WHERE "runId" = r.id) AS size
        FROM ${RUNS} r
        WHERE r.id > ${after} AND NOT EXISTS (SELECT 1 FROM "RunWords" w WHERE w."runId" = r.id)
          AND ${HAS_ALL_STEPS}
        ORDER BY r.id LIMIT ${BATCH_RUNS}) waiting) sized
    WHERE before < ${BATCH_CHARACTERS} ORDER BY id`;
}

async function indexBatch(runs: Waiting[]): Promise<void> {
  const readable = runs.filter(({ size }) => size <= MOST_CHARACTERS);
  const words = new Map(readable.map(({ id, task }) => [id, new Set(indexWords(task))]));
  const steps = await db().$queryRaw<{ runId: number; text: string }[]>`
    SELECT s."runId", ${STEP_TEXT} AS text FROM "Step" s
    WHERE s."runId" = ANY(${[...words.keys()]}::int[])`;
  for (const { runId, text } of steps) {
    const found = words.get(runId);
    for (const word of indexWords(text)) found?.add(word);
  }
  const rows = runs.map(({ id }) => {
    const found = words.get(id);
    return { id, words: found && found.size <= MOST_WORDS ? [...found].join(' ') : null };
  });
  await db().$executeRaw`
    INSERT INTO "RunWords" ("runId", "projectId", words)
    SELECT r.id, r."projectId", array_to_tsvector(string_to_array(made.words, ' '))
    FROM jsonb_to_recordset(${JSON.stringify(rows)}::jsonb) AS made(id int, words text)
    JOIN ${RUNS} r USING (id) ON CONFLICT DO NOTHING`;
}

/** Indexes the runs that have no entry yet, for as long as `mayGoOn` allows. */
export async function indexRuns(mayGoOn = async (): Promise<boolean> => true): Promise<void> {
  for (let after = 0; await mayGoOn();) {
    const runs = await nextBatch(after);
    const last = runs.at(-1);
    if (!last) return;
    await indexBatch(runs);
    after = last.id;
  }
}

/**
 * One turn of the periodic task, which works out what stored runs lack: the facts of their steps,
 * then their words. It gives way to imports and to reviewers, who wait on theirs.
 */
export async function indexRunsWhenIdle(): Promise<void> {
  const end = Date.now() + TURN_MS;
  const pace = createPacer();
  const mayGoOn = async (): Promise<boolean> => {
    await pace();
    return Date.now() < end && !(await recentImport(db()));
  };
  await updateStepFacts(undefined, mayGoOn);
  await indexRuns(mayGoOn);
}

const BEFORE = 40;
const AROUND = 220;

/** The step `s` matches. Looking for a word in the stored JSON is much cheaper than taking it apart. */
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

/** The run matches the query. Runs that the index lacks are read, so none is missed. */
export async function searchSql({ db, project }: Viewer, query: string): Promise<Prisma.Sql> {
  const terms = searchTerms(query);
  if (terms.length === 0) return Prisma.sql`TRUE`;
  const words = wordQuery(terms);
  const [index] = words
    ? await db.$queryRaw<{ likely: number[]; unindexed: number[] }[]>`
        SELECT runs_with_words(${project.id}::int, ${words}::text::tsquery) AS likely,
          ARRAY(SELECT r.id FROM ${RUNS} r WHERE r."projectId" = ${project.id} AND NOT EXISTS (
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
    FROM ${RUNS} r,
      LATERAL (${firstStep(false)} UNION ALL ${firstStep(true)}
        UNION ALL (SELECT NULL, r.task WHERE r.task ~ ${term.pattern}) LIMIT 1) found,
      LATERAL (SELECT substring(found.text FROM ${term.pattern}::text) AS match OFFSET 0) located,
      strpos(found.text, located.match) AS at
    WHERE r.id = ANY(${runIds}::int[])`;
  return new Map(rows.map(({ id, ...hit }) => [id, hit]));
}
