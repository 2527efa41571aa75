// What undoing an import removes, and what it leaves.
import type { UndoPlan } from '@/lib/core/api/imports';
import { FACT_FIELDS } from '@/lib/formats/pipeline/run-set';
import { closedRuns, rulingsOf, RUNS, UNFILTERED, visibleRuns } from '../labels/visibility';
import type { ProjectContext } from '../platform/context';
import { Prisma, type Db, type Row } from '../platform/db';
import { STEP_FACTS, type StepFactName } from './step-facts';
import { runsToRestore } from './supersede/store-superseded';
import { planUnset, type Unset } from './undo-fields';

const all = UNFILTERED.importing;

/** Audit actions that do not keep a run from being removed, since no one's work would be lost. */
const NO_WORK = ['run.fill', 'labels.open', 'diagnosis.open', 'agent.takeRun'];

interface ImportedLabel {
  id: number;
  runId: number;
  author: string;
}

/** The rows that undoing an import removes or changes. */
export interface Undo {
  reviews: ImportedLabel[];
  rulings: ImportedLabel[];
  /** The run of each diagnosis. */
  diagnosed: number[];
  runIds: number[];
  /** Runs that the import added but that stay, because someone has worked on them or used them. */
  keptRunIds: number[];
  /** The fields that it filled in, on runs that stay. */
  fills: { runId: number; field: (typeof FACT_FIELDS)[number] | StepFactName }[];
  /** The runs that lose a field which it gave them. */
  unset: Unset[];
  /** The runs that it superseded and excluded. */
  restoredRunIds: number[];
}

/**
 * On a review or ruling `l`: the import brought it. A label that names no import belongs to the
 * only one that was storing labels on its run at the time.
 */
function cameFromImportSql(row: Row.Import, time: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`l."projectId" = ${row.projectId} AND l."userId" IS NULL
    AND (l."importId" = ${row.id} OR (l."importId" IS NULL AND ARRAY[${row.id}::text] = ARRAY(
      SELECT id FROM spans WHERE ${time} BETWEEN began AND ended AND l."runId" = ANY("runIds"))))`;
}

function importedLabels(
  db: Db,
  row: Row.Import,
): Promise<(ImportedLabel & { isRuling: boolean })[]> {
  return db.$queryRaw`
    WITH spans AS MATERIALIZED (
      SELECT i.id, i."runIds", i."startedAt" AS began, e."createdAt" AS ended
      FROM "Import" i JOIN "AuditEntry" e ON e."projectId" = i."projectId"
        AND e.action = 'import.finish' AND e.detail ->> 'import' = i.id
      WHERE i."projectId" = ${row.projectId} AND i.tables IS NULL)
    SELECT id, "runId", concat_ws(': ', source, annotator) AS author, FALSE AS "isRuling"
    FROM ${all.reviews} l WHERE ${cameFromImportSql(row, Prisma.sql`l."submittedAt"`)}
    UNION ALL
    SELECT id, "runId", concat(source, ': final labels'), TRUE
    FROM ${all.rulings} l WHERE ${cameFromImportSql(row, Prisma.sql`l."createdAt"`)}`;
}

const ids = (rows: { id: number }[]): number[] => rows.map(({ id }) => id);

/** The runs that the import added, and whether someone has worked on each or used it. */
export function addedRuns(
  db: Db,
  row: Pick<Row.Import, 'id' | 'projectId'>,
  { reviews, rulings }: Pick<Undo, 'reviews' | 'rulings'>,
  among = Prisma.sql`TRUE`,
): Promise<{ id: number; stays: boolean }[]> {
  return db.$queryRaw`
    SELECT r.id, (
      r."batchId" IS NOT NULL OR r.purpose <> 'corpus' OR r."exclusionReason" IS NOT NULL
      OR r.referral IS NOT NULL OR r."extraWanted" > 0 OR r."rulingLeaseUserId" IS NOT NULL
      OR EXISTS (SELECT 1 FROM "Assignment" WHERE "runId" = r.id)
      OR EXISTS (SELECT 1 FROM ${all.reviews} WHERE "runId" = r.id AND id <> ALL(${ids(reviews)}::int[]))
      OR EXISTS (SELECT 1 FROM ${all.rulings} WHERE "runId" = r.id AND id <> ALL(${ids(rulings)}::int[]))
      OR EXISTS (SELECT 1 FROM "SavedDraft" WHERE "runId" = r.id)
      OR EXISTS (SELECT 1 FROM ${all.predictions} WHERE "runId" = r.id)
      OR EXISTS (SELECT 1 FROM ${UNFILTERED.whatWasDiagnosed} d
        WHERE "runId" = r.id AND d."importId" IS DISTINCT FROM ${row.id})
      OR r.id IN (SELECT "runId" FROM ${UNFILTERED.whatWasTagged} t)
      OR r.id IN (SELECT "runId" FROM ${UNFILTERED.whatWasRerun} o)
      OR EXISTS (SELECT 1 FROM "LiveRun" WHERE "runId" = r.id)
      OR EXISTS (SELECT 1 FROM "AuditEntry"
        WHERE "runId" = r.id AND "userId" IS NOT NULL AND action <> ALL(${NO_WORK}::text[]))
      OR r.id IN (SELECT unnest("labelledRuns") FROM "Release" WHERE "projectId" = ${row.projectId})
      OR r.id IN (SELECT unnest("runIds") FROM "Import" WHERE "projectId" = ${row.projectId}
        AND id <> ${row.id} AND "startedAt" IS NOT NULL AND "undoneAt" IS NULL)) AS stays
    FROM ${all.runs} r WHERE r."projectId" = ${row.projectId} AND r."importId" = ${row.id}
      AND ${among}`;
}

export async function planUndo(db: Db, row: Row.Import): Promise<Undo> {
  const labels = await importedLabels(db, row);
  const reviews = labels.filter(({ isRuling }) => !isRuling);
  const rulings = labels.filter(({ isRuling }) => isRuling);
  const added = await addedRuns(db, row, { reviews, rulings });
  const runIds = ids(added.filter(({ stays }) => !stays));
  // An earlier undo emptied these fields, so whatever they hold came from another import.
  const fills = row.undoneAt
    ? []
    : await db.$queryRaw<Undo['fills']>`
      SELECT DISTINCT e."runId", field
      FROM "AuditEntry" e JOIN ${RUNS} r ON r.id = e."runId",
        jsonb_array_elements_text(e.detail -> 'fields') field
      WHERE e."projectId" = ${row.projectId} AND e.action = 'run.fill'
        AND e.detail ->> 'import' = ${row.id} AND r."importId" IS DISTINCT FROM ${row.id}
        AND field = ANY(${[...FACT_FIELDS, ...STEP_FACTS]}::text[])`;
  const diagnoses = await db.$queryRaw<{ id: number }[]>`
    SELECT "runId" AS id FROM ${UNFILTERED.whatWasDiagnosed} d
    WHERE "projectId" = ${row.projectId} AND "importId" = ${row.id}`;
  const keptRunIds = ids(added.filter(({ stays }) => stays));
  return {
    reviews,
    rulings,
    diagnosed: ids(diagnoses),
    runIds,
    keptRunIds,
    fills,
    unset: await planUnset(db, row),
    restoredRunIds: await runsToRestore(db, row),
  };
}

/** Counts only: nothing in it tells what a label says, or how far a blind run has come. */
export async function describeUndo(ctx: ProjectContext, undo: Undo): Promise<UndoPlan> {
  const labels = [...undo.reviews, ...undo.rulings];
  const labelled = [...new Set(labels.map(({ runId }) => runId))];
  const touched = Prisma.sql`r.id = ANY(${[...labelled, ...undo.keptRunIds]}::int[])`;
  const relabelled = Prisma.sql`r.id = ANY(${labelled}::int[])`;
  const [found] = await ctx.db.$queryRaw<(Omit<UndoPlan['stays'], 'runs'> & { settled: number })[]>`
    SELECT
      (SELECT count(*)::int FROM ${UNFILTERED.whoReviewed} l JOIN ${visibleRuns(ctx)} r
        ON r.id = l."runId" WHERE ${touched} AND l."userId" IS NOT NULL) AS reviews,
      (SELECT count(*)::int FROM ${rulingsOf(ctx)} l JOIN ${RUNS} r ON r.id = l."runId"
        WHERE ${touched} AND l."userId" IS NOT NULL AND l.status = 'standing') AS rulings,
      (SELECT count(*)::int FROM ${visibleRuns(ctx)} r
        WHERE ${relabelled} AND r."trustedLabel" IS NOT NULL) AS "trustedAnswers",
      (SELECT count(*)::int FROM "Release"
        WHERE "projectId" = ${ctx.project.id} AND "labelledRuns" && ${labelled}::int[]) AS releases,
      (SELECT count(*)::int FROM ${closedRuns(ctx)} r
        WHERE ${relabelled} AND r.id <> ALL(${undo.runIds}::int[])) AS settled`;
  const { settled = 0, reviews = 0, rulings = 0, trustedAnswers = 0, releases = 0 } = found ?? {};
  const authors = new Map<string, number>();
  for (const { author } of labels) authors.set(author, (authors.get(author) ?? 0) + 1);
  return {
    goes: {
      runs: undo.runIds.length,
      labels: labels.length,
      diagnoses: undo.diagnosed.length,
      authors: [...authors].sort().map(([name, count]) => ({ name, labels: count })),
      filled: new Set([...undo.fills, ...undo.unset].map(({ runId }) => runId)).size,
    },
    stays: { runs: undo.keptRunIds.length, reviews, rulings, trustedAnswers, releases },
    resettled: settled,
    restored: undo.restoredRunIds.length,
  };
}
