import * as contracts from '@/lib/core/api/imports';
import { Refusal } from '@/lib/core/errors';
import { PERMISSIONS } from '@/lib/core/protocol/permissions';
import { queueFields } from '@/lib/core/protocol/queue';
import { FACT_FIELDS } from '@/lib/formats/pipeline/run-set';
import { settleRuns } from '../labels/settle-runs';
import { RUNS, UNFILTERED } from '../labels/visibility';
import type { ProjectContext } from '../platform/context';
import { Prisma, type Db, type Row } from '../platform/db';
import { isFinished } from '../platform/jobs/attempt-job';
import { defineLargeChange, type ChangeScope } from '../platform/large-change';
import { operation } from '../platform/operation';
import { removeChecks } from './added-checks';
import { findImport, lockImport } from './import-view';
import { lockRunSet } from './merge-into-runs';
import { addedRuns, describeUndo, planUndo, type Undo } from './plan-undo';
import { addSightings, type Sighting } from './seen-labels';
import { removeStepFacts, STEP_FACTS } from './step-facts';
import { unsetFields } from './undo-fields';

const all = UNFILTERED.importing;

type ImportFacts = Pick<Row.Import, 'id' | 'projectId' | 'completedRunIds'>;

interface Undoing {
  row: ImportFacts;
  undo: Undo;
  /** The people who are already noted as having seen a run's labels, by the run's public id. */
  noted: Record<string, string[]>;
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
  { db, project }: ChangeScope,
  row: ImportFacts,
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

async function removeLabels({ db }: ChangeScope, row: ImportFacts, undo: Undo): Promise<void> {
  const { reviews, rulings } = undo;
  await db.$executeRaw`DELETE FROM "Review" WHERE id = ANY(${reviews.map(({ id }) => id)}::int[])`;
  await db.$executeRaw`DELETE FROM "Ruling" WHERE id = ANY(${rulings.map(({ id }) => id)}::int[])`;
  await db.$executeRaw`
    DELETE FROM "Diagnosis" WHERE "runId" = ANY(${undo.diagnosed}::int[]) AND "importId" = ${row.id}`;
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
function sightingsOn(db: Db, runIds: number[]): Promise<Sighting[]> {
  return db.$queryRaw`
    SELECT r.digest AS run, e."userId" FROM ${RUNS} r JOIN "Exposure" e ON e."runId" = r.id
    WHERE r.id = ANY(${runIds}::int[])
    UNION
    SELECT r.digest, m."userId" FROM ${RUNS} r JOIN "Member" m ON m."projectId" = r."projectId"
    WHERE r.id = ANY(${runIds}::int[]) AND r."labelsShown"
      AND m.roles::text[] && ${[...PERMISSIONS.readLabels]}::text[]`;
}

/** Removes those of these runs that are still untouched, and returns them. */
async function removeRuns({ db }: ChangeScope, { row, undo, noted }: Undoing): Promise<number[]> {
  const added = await addedRuns(db, row, undo, Prisma.sql`r.id = ANY(${undo.runIds}::int[])`);
  const runIds = added.flatMap(({ id, stays }) => (stays ? [] : id));
  const seen = await sightingsOn(db, runIds);
  const seenSince = seen.filter(({ run, userId }) => !noted[run]?.includes(userId));
  if (seenSince.length) await addSightings(db, row.id, seenSince);
  await db.$executeRaw`DELETE FROM "Run" WHERE id = ANY(${runIds}::int[])`;
  return runIds;
}

function partOf(undo: Undo, runIds: number[]): Undo {
  const here = new Set(runIds);
  const runs = (ids: number[]) => ids.filter((id) => here.has(id));
  const rows = <T extends { runId: number }>(list: T[]) =>
    list.filter(({ runId }) => here.has(runId));
  return {
    reviews: rows(undo.reviews),
    rulings: rows(undo.rulings),
    fills: rows(undo.fills),
    unset: rows(undo.unset),
    diagnosed: runs(undo.diagnosed),
    runIds: runs(undo.runIds),
    keptRunIds: runs(undo.keptRunIds),
    restoredRunIds: runs(undo.restoredRunIds),
  };
}

function runsToSettle({ reviews, rulings, fills, restoredRunIds }: Undo): number[] {
  return [...[...reviews, ...rulings, ...fills].map(({ runId }) => runId), ...restoredRunIds];
}

const undoRuns = defineLargeChange('undo-import', async (scope, whole: Undoing, ids) => {
  const { db, project } = scope;
  const { row } = whole;
  const undo = partOf(whole.undo, ids);
  await lockRunSet(db, project);
  // Nobody may start on a run between the finding that it is untouched and its removal.
  await db.$executeRaw`SELECT 1 FROM ${RUNS} r WHERE id = ANY(${ids}::int[]) ORDER BY id FOR UPDATE`;
  const removed = await removeRuns(scope, { ...whole, undo });
  await removeLabels(scope, row, undo);
  await emptyFields(scope, row, undo);
  await unsetFields(db, undo.unset);
  await db.$executeRaw`
    UPDATE "Run" SET "exclusionReason" = NULL WHERE id = ANY(${undo.restoredRunIds}::int[])`;
  await settleRuns(db, project, runsToSettle(undo), { locked: true });
  return removed;
});

export const previewUndoImport = operation(contracts.previewUndoImport, async (ctx, input) => {
  const row = await requireStopped(ctx, await findImport(ctx, input.import));
  return describeUndo(ctx, await planUndo(ctx.db, row));
});

export const undoImport = operation(
  contracts.undoImport,
  async (ctx, input) => {
    const { db } = ctx;
    const row = await requireStopped(ctx, await lockImport(ctx, input.import));
    const { id, projectId, completedRunIds } = row;
    const undo = await planUndo(db, row);
    const plan = await describeUndo(ctx, undo);
    // They are one value on the import's row, which each part would otherwise write again.
    const seen = await sightingsOn(db, undo.runIds);
    await addSightings(db, id, seen);
    const noted: Undoing['noted'] = {};
    for (const { run, userId } of seen) (noted[run] ??= []).push(userId);

    const finish = await undoRuns(ctx, { row: { id, projectId, completedRunIds }, undo, noted }, [
      ...runsToSettle(undo),
      ...undo.runIds,
      ...undo.diagnosed,
      ...undo.unset.map(({ runId }) => runId),
    ]);
    await db.import.update({ where: { id }, data: { undoneAt: row.undoneAt ?? new Date() } });
    const { goes, stays } = plan;
    await ctx.audit({
      detail: {
        import: id,
        removed: goes.runs,
        kept: stays.runs,
        labels: goes.labels,
        emptied: goes.filled,
      },
    });
    return async () => {
      // A run that someone has started on since the plan was made stays.
      const runs = (await finish()).flat().length;
      const kept = stays.runs + goes.runs - runs;
      return { ...plan, goes: { ...goes, runs }, stays: { ...stays, runs: kept } };
    };
  },
  { lock: 'turn' },
);
