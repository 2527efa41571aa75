import type { UndoPlan } from '@/lib/core/api/imports';
import { FACT_FIELDS } from '@/lib/formats/pipeline/fill-facts';
import { closedSql, visibleSql } from '../labels/visibility';
import type { ProjectContext } from '../platform/context';
import { Prisma, type Db, type Row } from '../platform/db';

/** Looking at a run, or an import filling its fields, is no work that a removal would lose. */
const NO_WORK = ['run.fill', 'labels.open', 'diagnosis.open'];

interface Brought {
  id: number;
  runId: number;
  author: string;
}

/** The rows that undoing an import removes or changes. */
export interface Undo {
  reviews: Brought[];
  rulings: Brought[];
  runIds: number[];
  /** Runs that it added and that something else rests on. */
  keptRunIds: number[];
  /** The fields that it filled in, on runs that stay. */
  fills: { runId: number; field: (typeof FACT_FIELDS)[number] }[];
}

/**
 * On a review or ruling `l`: the import brought it. A label that names no import belongs to the
 * only one that was storing labels on its run at the time.
 */
function broughtSql(row: Row.Import, time: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`l."projectId" = ${row.projectId} AND l."userId" IS NULL
    AND (l."importId" = ${row.id} OR (l."importId" IS NULL AND ARRAY[${row.id}::text] = ARRAY(
      SELECT id FROM spans WHERE ${time} BETWEEN began AND ended AND l."runId" = ANY("runIds"))))`;
}

function broughtLabels(db: Db, row: Row.Import): Promise<(Brought & { isRuling: boolean })[]> {
  return db.$queryRaw`
    WITH spans AS MATERIALIZED (
      SELECT i.id, i."runIds", i."startedAt" AS began, e."createdAt" AS ended
      FROM "Import" i JOIN "AuditEntry" e ON e."projectId" = i."projectId"
        AND e.action = 'import.finish' AND e.detail ->> 'import' = i.id
      WHERE i."projectId" = ${row.projectId} AND i.tables IS NULL)
    SELECT id, "runId", concat_ws(': ', source, annotator) AS author, FALSE AS "isRuling"
    FROM "Review" l WHERE ${broughtSql(row, Prisma.sql`l."submittedAt"`)}
    UNION ALL
    SELECT id, "runId", concat(source, ': final labels'), TRUE
    FROM "Ruling" l WHERE ${broughtSql(row, Prisma.sql`l."createdAt"`)}`;
}

const ids = (rows: { id: number }[]): number[] => rows.map(({ id }) => id);

export async function planUndo(db: Db, row: Row.Import): Promise<Undo> {
  const labels = await broughtLabels(db, row);
  const reviews = labels.filter(({ isRuling }) => !isRuling);
  const rulings = labels.filter(({ isRuling }) => isRuling);
  const added = await db.$queryRaw<{ id: number; stays: boolean }[]>`
    SELECT r.id, (
      r."batchId" IS NOT NULL OR r.purpose <> 'corpus' OR r."exclusionReason" IS NOT NULL
      OR r.referral IS NOT NULL OR r."extraWanted" > 0 OR r."rulingLeaseUserId" IS NOT NULL
      OR EXISTS (SELECT 1 FROM "Assignment" WHERE "runId" = r.id)
      OR EXISTS (SELECT 1 FROM "Review" WHERE "runId" = r.id AND id <> ALL(${ids(reviews)}::int[]))
      OR EXISTS (SELECT 1 FROM "Ruling" WHERE "runId" = r.id AND id <> ALL(${ids(rulings)}::int[]))
      OR EXISTS (SELECT 1 FROM "SavedDraft" WHERE "runId" = r.id)
      OR EXISTS (SELECT 1 FROM "Prediction" WHERE "runId" = r.id)
      OR EXISTS (SELECT 1 FROM "Rerun" WHERE "runId" = r.id)
      OR EXISTS (SELECT 1 FROM "LiveRun" WHERE "runId" = r.id)
      OR EXISTS (SELECT 1 FROM "AuditEntry"
        WHERE "runId" = r.id AND "userId" IS NOT NULL AND action <> ALL(${NO_WORK}::text[]))
      OR r.id IN (SELECT unnest("labelledRuns") FROM "Release" WHERE "projectId" = ${row.projectId})
      OR r.id IN (SELECT unnest("runIds") FROM "Import" WHERE "projectId" = ${row.projectId}
        AND id <> ${row.id} AND "startedAt" IS NOT NULL AND "undoneAt" IS NULL)) AS stays
    FROM "Run" r WHERE r."projectId" = ${row.projectId} AND r."importId" = ${row.id}`;
  const runIds = ids(added.filter(({ stays }) => !stays));
  // Once they have been emptied, whatever the fields hold came from elsewhere.
  const fills = row.undoneAt
    ? []
    : await db.$queryRaw<Undo['fills']>`
      SELECT DISTINCT e."runId", field
      FROM "AuditEntry" e JOIN "Run" r ON r.id = e."runId",
        jsonb_array_elements_text(e.detail -> 'fields') field
      WHERE e."projectId" = ${row.projectId} AND e.action = 'run.fill'
        AND e.detail ->> 'import' = ${row.id} AND r."importId" IS DISTINCT FROM ${row.id}
        AND field = ANY(${[...FACT_FIELDS]}::text[])`;
  return { reviews, rulings, runIds, keptRunIds: ids(added.filter(({ stays }) => stays)), fills };
}

/** Counts only: nothing in it tells what a label says, or how far a blind run has come. */
export async function describeUndo(ctx: ProjectContext, undo: Undo): Promise<UndoPlan> {
  const labels = [...undo.reviews, ...undo.rulings];
  const labelled = [...new Set(labels.map(({ runId }) => runId))];
  const touched = Prisma.sql`r.id = ANY(${[...labelled, ...undo.keptRunIds]}::int[])`;
  const relabelled = Prisma.sql`r.id = ANY(${labelled}::int[])`;
  const [found] = await ctx.db.$queryRaw<(Omit<UndoPlan['stays'], 'runs'> & { settled: number })[]>`
    SELECT
      (SELECT count(*)::int FROM "Review" l JOIN "Run" r ON r.id = l."runId"
        WHERE ${touched} AND l."userId" IS NOT NULL AND ${visibleSql(ctx)}) AS reviews,
      (SELECT count(*)::int FROM "Ruling" l JOIN "Run" r ON r.id = l."runId"
        WHERE ${touched} AND l."userId" IS NOT NULL AND l.status = 'standing'
          AND ${visibleSql(ctx)}) AS rulings,
      (SELECT count(*)::int FROM "Run" r
        WHERE ${relabelled} AND r."trustedLabel" IS NOT NULL AND ${visibleSql(ctx)}) AS "trustedAnswers",
      (SELECT count(*)::int FROM "Release"
        WHERE "projectId" = ${ctx.project.id} AND "labelledRuns" && ${labelled}::int[]) AS releases,
      (SELECT count(*)::int FROM "Run" r
        WHERE ${relabelled} AND ${closedSql(ctx)} AND r.id <> ALL(${undo.runIds}::int[])) AS settled`;
  const { settled = 0, reviews = 0, rulings = 0, trustedAnswers = 0, releases = 0 } = found ?? {};
  const authors = new Map<string, number>();
  for (const { author } of labels) authors.set(author, (authors.get(author) ?? 0) + 1);
  return {
    goes: {
      runs: undo.runIds.length,
      labels: labels.length,
      authors: [...authors].sort().map(([name, count]) => ({ name, labels: count })),
      filled: new Set(undo.fills.map(({ runId }) => runId)).size,
    },
    stays: { runs: undo.keptRunIds.length, reviews, rulings, trustedAnswers, releases },
    resettled: settled,
  };
}
