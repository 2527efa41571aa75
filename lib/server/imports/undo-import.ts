import type { UndoPlan } from '@/lib/core/api/imports';
import * as contracts from '@/lib/core/api/imports';
import { Refusal } from '@/lib/core/errors';
import { PERMISSIONS } from '@/lib/core/protocol/permissions';
import { queueFields } from '@/lib/core/protocol/queue';
import { FACT_FIELDS } from '@/lib/formats/pipeline/run-set';
import { settleRuns } from '../labels/settle-runs';
import {
  closedRuns,
  countRows,
  rulingsOf,
  RUNS,
  UNFILTERED,
  visibleRuns,
} from '../labels/visibility';
import type { ProjectContext } from '../platform/context';
import { Prisma, type Db, type Row } from '../platform/db';
import { isFinished } from '../platform/jobs/attempt-job';
import { operation } from '../platform/operation';
import { removeChecks } from './added-checks';
import { findImport, lockImport } from './import-view';
import { lockRunSet } from './merge-into-runs';
import { addSightings, type Sighting } from './seen-labels';
import { removeStepFacts, STEP_FACTS, type StepFactName } from './step-facts';
import { runsToRestore } from './supersede/store-superseded';
import { planUnset, unsetFields, type Unset } from './undo-fields';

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
  diagnoses: number;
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

async function planUndo(db: Db, row: Row.Import): Promise<Undo> {
  const labels = await importedLabels(db, row);
  const reviews = labels.filter(({ isRuling }) => !isRuling);
  const rulings = labels.filter(({ isRuling }) => isRuling);
  const added = await db.$queryRaw<{ id: number; stays: boolean }[]>`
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
    FROM ${all.runs} r WHERE r."projectId" = ${row.projectId} AND r."importId" = ${row.id}`;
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
  const brought = Prisma.sql`r."projectId" = ${row.projectId} AND r."importId" = ${row.id}`;
  const diagnoses = await countRows(db, UNFILTERED.whatWasDiagnosed, brought);
  const keptRunIds = ids(added.filter(({ stays }) => stays));
  return {
    reviews,
    rulings,
    diagnoses,
    runIds,
    keptRunIds,
    fills,
    unset: await planUnset(db, row),
    restoredRunIds: await runsToRestore(db, row),
  };
}

/** Counts only: nothing in it tells what a label says, or how far a blind run has come. */
async function describeUndo(ctx: ProjectContext, undo: Undo): Promise<UndoPlan> {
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
      diagnoses: undo.diagnoses,
      authors: [...authors].sort().map(([name, count]) => ({ name, labels: count })),
      filled: new Set([...undo.fills, ...undo.unset].map(({ runId }) => runId)).size,
    },
    stays: { runs: undo.keptRunIds.length, reviews, rulings, trustedAnswers, releases },
    resettled: settled,
    restored: undo.restoredRunIds.length,
  };
}

const EMPTY: Record<string, string> = { task: "''", outcome: "'unknown'" };

async function requireStopped({ db }: ProjectContext, row: Row.Import): Promise<Row.Import> {
  if (!row.startedAt) {
    throw new Refusal('conflict', 'This import has stored nothing yet. Discard it instead.');
  }
  const job = row.jobId && (await db.job.findUnique({ where: { id: row.jobId } }));
  if (job && !row.report && !isFinished(job)) {
    throw new Refusal('conflict', 'This import is still running. Cancel it, then undo it.');
  }
  return row;
}

async function emptyFields(
  { db, project }: ProjectContext,
  row: Row.Import,
  { fills }: Undo,
): Promise<void> {
  const having = (name: string) =>
    fills.flatMap(({ runId, field }) => (field === name ? runId : []));
  // These left the queue only because the import said that they had succeeded.
  const unqueued = await db.run.findMany({
    where: {
      id: { in: having('outcome') },
      outcome: 'succeeded',
      reviewsWanted: 0,
      batchId: null,
      purpose: 'corpus',
    },
    select: { id: true, digest: true },
  });
  const queued = unqueued.map(({ id, digest }) => ({
    id,
    wanted: queueFields({ id: digest, outcome: 'unknown' }, project.policy).reviewsWanted,
  }));
  await db.$executeRaw`
    UPDATE "Run" r SET "reviewsWanted" = s.wanted
    FROM jsonb_to_recordset(${JSON.stringify(queued)}::jsonb) AS s(id int, wanted int) WHERE r.id = s.id`;
  await removeChecks(db, having('grading'), row.id);
  await removeStepFacts(db, STEP_FACTS.flatMap(having), row.id);
  for (const name of FACT_FIELDS.filter((field) => field !== 'grading')) {
    await db.$executeRaw`
      UPDATE "Run" SET ${Prisma.raw(`"${name}" = ${EMPTY[name] ?? 'NULL'}`)}
      WHERE id = ANY(${having(name)}::int[])`;
  }
}

async function removeLabels({ db }: ProjectContext, row: Row.Import, undo: Undo): Promise<void> {
  const { reviews, rulings } = undo;
  await db.$executeRaw`DELETE FROM "Review" WHERE id = ANY(${reviews.map(({ id }) => id)}::int[])`;
  await db.$executeRaw`DELETE FROM "Ruling" WHERE id = ANY(${rulings.map(({ id }) => id)}::int[])`;
  await db.$executeRaw`
    DELETE FROM "Diagnosis" WHERE "projectId" = ${row.projectId} AND "importId" = ${row.id}`;
  const runIds = [...reviews, ...rulings].map(({ runId }) => runId);
  const incomplete = Prisma.sql`r.id = ANY(${runIds}::int[]) AND
    (SELECT count(*) FROM ${all.reviews} WHERE "runId" = r.id AND kind = 'standard') < greatest(1, r."reviewsWanted")`;
  // A run that lacks reviews again has nothing to adjudicate until they are in.
  await db.$executeRaw`
    UPDATE "Run" r SET referral = NULL, "extraWanted" = 0, "extraNote" = NULL WHERE ${incomplete}
      AND NOT EXISTS (SELECT 1 FROM ${all.rulings} WHERE "runId" = r.id AND status = 'standing')`;
  await db.$executeRaw`
    UPDATE "Run" r SET "reviewsWanted" = 0
    WHERE ${incomplete} AND r.id = ANY(${row.completedRunIds}::int[]) AND r."batchId" IS NULL
      AND NOT EXISTS (SELECT 1 FROM "Assignment" WHERE "runId" = r.id)`;
}

/** The runs may be imported again, and whoever had their labels in view must not review them then. */
async function removeRuns(
  { db }: ProjectContext,
  row: Row.Import,
  runIds: number[],
): Promise<void> {
  const seen = await db.$queryRaw<Sighting[]>`
    SELECT r.digest AS run, e."userId" FROM ${RUNS} r JOIN "Exposure" e ON e."runId" = r.id
    WHERE r.id = ANY(${runIds}::int[])
    UNION
    SELECT r.digest, m."userId" FROM ${RUNS} r JOIN "Member" m ON m."projectId" = r."projectId"
    WHERE r.id = ANY(${runIds}::int[]) AND r."labelsShown"
      AND m.roles::text[] && ${[...PERMISSIONS.readLabels]}::text[]`;
  await addSightings(db, row.id, seen);
  await db.$executeRaw`DELETE FROM "Run" WHERE id = ANY(${runIds}::int[])`;
}

export const previewUndoImport = operation(contracts.previewUndoImport, async (ctx, input) => {
  const row = await requireStopped(ctx, await findImport(ctx, input.import));
  return describeUndo(ctx, await planUndo(ctx.db, row));
});

export const undoImport = operation(contracts.undoImport, async (ctx, input) => {
  const { db, project } = ctx;
  await lockRunSet(db, project);
  const row = await requireStopped(ctx, await lockImport(ctx, input.import));
  // Nobody may start on a run between the finding that it is untouched and its removal.
  await db.$executeRaw`
    SELECT 1 FROM ${RUNS} r WHERE "projectId" = ${project.id}
      AND ("importId" = ${row.id} OR id = ANY(${row.runIds}::int[])) ORDER BY id FOR UPDATE`;
  const undo = await planUndo(db, row);
  const plan = await describeUndo(ctx, undo);
  await removeRuns(ctx, row, undo.runIds);
  await removeLabels(ctx, row, undo);
  await emptyFields(ctx, row, undo);
  await unsetFields(db, undo.unset);
  const changed = [...undo.reviews, ...undo.rulings, ...undo.fills].map(({ runId }) => runId);
  await db.$executeRaw`
    UPDATE "Run" SET "exclusionReason" = NULL WHERE id = ANY(${undo.restoredRunIds}::int[])`;
  await settleRuns(db, project, [...changed, ...undo.restoredRunIds]);
  await db.import.update({ where: { id: row.id }, data: { undoneAt: row.undoneAt ?? new Date() } });
  const { runs, labels, filled } = plan.goes;
  await ctx.audit({
    detail: { import: row.id, removed: runs, kept: plan.stays.runs, labels, emptied: filled },
  });
  return plan;
});
