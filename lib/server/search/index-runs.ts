import { indexWords } from '@/lib/core/campaign/search-terms';
import { db } from '../platform/db';
import { createPacer } from '../platform/jobs/give-way';
import { STEP_TEXT } from './step-text';

/** A run past either limit is not indexed but scanned. A tsvector holds up to 1 MB. */
const MOST_CHARACTERS = 16_000_000;
const MOST_WORDS = 35_000;
/** What is read at once. */
const BATCH_RUNS = 100;
const BATCH_CHARACTERS = 4_000_000;
const TURN_MS = 45_000;
const QUIET_MS = 15_000;

interface Waiting {
  id: number;
  task: string;
  size: number;
}

async function nextBatch(after: number): Promise<Waiting[]> {
  return db().$queryRaw<Waiting[]>`
    SELECT id, task, size FROM (
      SELECT *, sum(size) OVER (ORDER BY id) - size AS before FROM (
        SELECT r.id, r.task,
          (SELECT coalesce(sum(size), 0)::float FROM "Step" WHERE "runId" = r.id) AS size
        FROM "Run" r
        WHERE r.id > ${after} AND NOT EXISTS (SELECT 1 FROM "RunWords" w WHERE w."runId" = r.id)
          AND (r."stepCount" = 0 OR EXISTS (
            SELECT 1 FROM "Step" WHERE "runId" = r.id AND number = r."stepCount"))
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
    JOIN "Run" r USING (id) ON CONFLICT DO NOTHING`;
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

async function importing(): Promise<boolean> {
  const newest = await db().run.findFirst({
    orderBy: { id: 'desc' },
    select: { importId: true, createdAt: true },
  });
  return Boolean(newest?.importId) && Date.now() - Number(newest?.createdAt) < QUIET_MS;
}

/** One turn of the periodic task. It gives way to imports and to reviewers, who wait on theirs. */
export function indexRunsWhenIdle(): Promise<void> {
  const end = Date.now() + TURN_MS;
  const pace = createPacer();
  return indexRuns(async () => {
    await pace();
    return Date.now() < end && !(await importing());
  });
}
