import type { ImportReport } from '@/lib/core/api/imports';
import type { Label } from '@/lib/core/labels/label';
import { foldName } from '@/lib/core/protocol/reviewer-key';
import { lockRuns } from '../../labels/find-run';
import { settleRuns } from '../../labels/settle-runs';
import { SUPERSEDED_REASON } from '../../labels/superseded';
import { RUNS, UNFILTERED } from '../../labels/visibility';
import { writeAudit } from '../../platform/audit';
import type { Project } from '../../platform/context';
import type { Db, Row } from '../../platform/db';
import type { Superseded } from './find-superseded';

const all = UNFILTERED.importing;
const LISTED_RUNS = 200;

export type SupersededItem = NonNullable<ImportReport['superseded']>['items'][number];
type Author = { source?: string | null; annotator?: string | null };
export type AuthorsOf = (id: string) => Pick<Label, 'source' | 'annotator'>[];

const authorKey = ({ source, annotator }: Author): string =>
  JSON.stringify([source, annotator].map((name) => foldName(name ?? '')));

/**
 * The old runs that stay in use, because they hold people's work. An imported label is no reason if
 * its author has also labelled a new run, as when the file itself holds the labels.
 */
async function runsInUse(db: Db, found: Superseded[], authorsOf: AuthorsOf): Promise<Set<number>> {
  const rows = await db.$queryRaw<{ id: number; worked: boolean; authors: Author[] }[]>`
    SELECT r.id, (r.purpose IN ('training', 'check')
      OR EXISTS (SELECT 1 FROM "Assignment" WHERE "runId" = r.id
        AND (state = 'active' OR (state = 'expired' AND draft IS NOT NULL)))
      OR EXISTS (SELECT 1 FROM "SavedDraft" WHERE "runId" = r.id AND content IS NOT NULL)
      OR EXISTS (SELECT 1 FROM ${all.reviews} WHERE "runId" = r.id AND "userId" IS NOT NULL)
      OR EXISTS (SELECT 1 FROM ${all.rulings} WHERE "runId" = r.id)
      OR r.id IN (SELECT "runId" FROM ${UNFILTERED.whatWasRerun} o)
      OR r.id IN (SELECT "runId" FROM ${UNFILTERED.whatWasSampled} s WHERE hidden)) AS worked,
      (SELECT coalesce(jsonb_agg(jsonb_build_object('source', source, 'annotator', annotator)), '[]')
        FROM ${all.reviews} WHERE "runId" = r.id AND origin <> 'model') AS authors
    FROM ${RUNS} r
    WHERE r.id = ANY(${found.map(({ old }) => old.key)}::int[]) AND r."exclusionReason" IS NULL`;
  const successors = new Map(found.map(({ old, by }) => [old.key, by]));
  const inUse = rows.filter(({ id, worked, authors }) => {
    const again = new Set(successors.get(id)?.flatMap(authorsOf).map(authorKey));
    return worked || authors.some((author) => !again.has(authorKey(author)));
  });
  return new Set(inUse.map(({ id }) => id));
}

const itemsOf = (found: Superseded[], inUse: Set<number>): SupersededItem[] =>
  found.map(({ old, by }) => ({
    run: old.id,
    sourceId: old.sourceId,
    by,
    inUse: inUse.has(old.key),
  }));

/** The runs that stay in use are listed first, because a lead must decide about them. */
export function reportSuperseded(items: SupersededItem[]): ImportReport['superseded'] {
  if (!items.length) return undefined;
  const inUse = items.filter((item) => item.inUse);
  const listed = [...inUse, ...items.filter((item) => !item.inUse)].slice(0, LISTED_RUNS);
  return { runs: items.length, inUse: inUse.length, items: listed };
}

/** What the import would report. */
export async function previewSuperseded(
  db: Db,
  found: Superseded[],
  authorsOf: AuthorsOf,
): Promise<ImportReport['superseded']> {
  return reportSuperseded(itemsOf(found, await runsInUse(db, found, authorsOf)));
}

/** Links the old runs to the new ones, and excludes those that hold nobody's work. */
export async function storeSuperseded(
  db: Db,
  project: Project,
  row: Row.Import,
  given: Superseded[],
): Promise<SupersededItem[]> {
  const pairs = given.flatMap(({ old, by }) => by.map((id) => ({ old: old.key, id })));
  // If a reviewer is claiming a run, this waits for them, so that their claim is seen.
  await lockRuns(db, [...new Set(pairs.map(({ old }) => old))]);
  // A pair that is known already is left alone, since a lead may have brought its old run back.
  const linked = await db.$queryRaw<{ oldRunId: number }[]>`
    INSERT INTO "Supersession" AS s ("oldRunId", "newRunId", "importId")
    SELECT o.id, r.id, ${row.id}
    FROM jsonb_to_recordset(${JSON.stringify(pairs)}::jsonb) AS pair(old int, id text)
    JOIN ${RUNS} o ON o.id = pair.old
    JOIN ${RUNS} r ON r."projectId" = ${project.id} AND r.digest = pair.id
    ON CONFLICT ("oldRunId", "newRunId") DO UPDATE SET "importId" = ${row.id}
      WHERE s."importId" IN (SELECT id FROM "Import" WHERE "undoneAt" IS NOT NULL)
    RETURNING "oldRunId"`;
  const keys = new Set(linked.map(({ oldRunId }) => oldRunId));
  const found = given.filter(({ old }) => keys.has(old.key));
  if (!found.length) return [];

  const labelled = await db.$queryRaw<{ id: string; authors: ReturnType<AuthorsOf> }[]>`
    SELECT r.digest AS id, jsonb_agg(jsonb_build_object('source', source, 'annotator', annotator)) AS authors
    FROM ${RUNS} r JOIN ${all.reviews} v ON v."runId" = r.id
    WHERE r."projectId" = ${project.id} AND r.digest = ANY(${pairs.map(({ id }) => id)}::text[])
    GROUP BY 1`;
  const authors = new Map(labelled.map((run) => [run.id, run.authors]));
  const inUse = await runsInUse(db, found, (id) => authors.get(id) ?? []);
  const unused = [...keys].filter((key) => !inUse.has(key));
  await db.$executeRaw`
    UPDATE "Run" SET "exclusionReason" = ${SUPERSEDED_REASON}
    WHERE id = ANY(${unused}::int[]) AND "exclusionReason" IS NULL`;
  await settleRuns(db, project, unused);
  await writeAudit(db, {
    action: 'import.supersede',
    projectId: project.id,
    userId: row.userId,
    detail: { import: row.id, runs: found.length },
  });
  return itemsOf(found, inUse);
}

/** The runs that undoing an import brings back: those that no other import has superseded too. */
export async function runsToRestore(db: Db, row: Row.Import): Promise<number[]> {
  const rows = await db.$queryRaw<{ id: number }[]>`
    WITH held AS (
      SELECT unnest("runIds") AS id FROM "Import" WHERE "projectId" = ${row.projectId}
        AND id <> ${row.id} AND "startedAt" IS NOT NULL AND "undoneAt" IS NULL)
    SELECT r.id FROM ${RUNS} r
    WHERE r."projectId" = ${row.projectId} AND r."exclusionReason" = ${SUPERSEDED_REASON}
      AND r.id IN (SELECT "oldRunId" FROM "Supersession"
        WHERE "importId" = ${row.id} OR "newRunId" = ANY(${row.runIds}::int[]))
      AND r.id NOT IN (SELECT "oldRunId" FROM "Supersession" WHERE "newRunId" IN (SELECT id FROM held))`;
  return rows.map(({ id }) => id);
}
