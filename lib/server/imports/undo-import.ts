import * as contracts from '@/lib/core/api/imports';
import { Refusal } from '@/lib/core/errors';
import { PERMISSIONS } from '@/lib/core/protocol/permissions';
import { queueFields } from '@/lib/core/protocol/queue';
import { FACT_FIELDS } from '@/lib/formats/pipeline/fill-facts';
import { settleRuns } from '../labels/settle-runs';
import type { ProjectContext } from '../platform/context';
import { Prisma, type Row } from '../platform/db';
import { isFinished } from '../platform/jobs/attempt-job';
import { operation } from '../platform/operation';
import { findImport, lockImport } from './find-import';
import { lockRunSet } from './merge-into-runs';
import { describeUndo, planUndo, type Undo } from './plan-undo';
import { addSightings, type Sighting } from './sightings';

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

async function emptyFields({ db, project }: ProjectContext, { fills }: Undo): Promise<void> {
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
  for (const name of FACT_FIELDS) {
    await db.$executeRaw`
      UPDATE "Run" SET ${Prisma.raw(`"${name}" = ${EMPTY[name] ?? 'NULL'}`)}
      WHERE id = ANY(${having(name)}::int[])`;
  }
}

async function removeLabels({ db }: ProjectContext, row: Row.Import, undo: Undo): Promise<void> {
  const { reviews, rulings } = undo;
  await db.$executeRaw`DELETE FROM "Review" WHERE id = ANY(${reviews.map(({ id }) => id)}::int[])`;
  await db.$executeRaw`DELETE FROM "Ruling" WHERE id = ANY(${rulings.map(({ id }) => id)}::int[])`;
  const runIds = [...reviews, ...rulings].map(({ runId }) => runId);
  const incomplete = Prisma.sql`r.id = ANY(${runIds}::int[]) AND
    (SELECT count(*) FROM "Review" WHERE "runId" = r.id AND kind = 'standard') < greatest(1, r."reviewsWanted")`;
  // A run that lacks reviews again has nothing to adjudicate until they are in.
  await db.$executeRaw`
    UPDATE "Run" r SET referral = NULL, "extraWanted" = 0, "extraNote" = NULL WHERE ${incomplete}
      AND NOT EXISTS (SELECT 1 FROM "Ruling" WHERE "runId" = r.id AND status = 'standing')`;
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
    SELECT r.digest AS run, e."userId" FROM "Run" r JOIN "Exposure" e ON e."runId" = r.id
    WHERE r.id = ANY(${runIds}::int[])
    UNION
    SELECT r.digest, m."userId" FROM "Run" r JOIN "Member" m ON m."projectId" = r."projectId"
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
    SELECT 1 FROM "Run" WHERE "projectId" = ${project.id}
      AND ("importId" = ${row.id} OR id = ANY(${row.runIds}::int[])) ORDER BY id FOR UPDATE`;
  const undo = await planUndo(db, row);
  const plan = await describeUndo(ctx, undo);
  await removeRuns(ctx, row, undo.runIds);
  await removeLabels(ctx, row, undo);
  await emptyFields(ctx, undo);
  const changed = [...undo.reviews, ...undo.rulings, ...undo.fills].map(({ runId }) => runId);
  await settleRuns(db, project, changed);
  await db.import.update({ where: { id: row.id }, data: { undoneAt: row.undoneAt ?? new Date() } });
  const { runs, labels, filled } = plan.goes;
  await ctx.audit({
    detail: { import: row.id, removed: runs, kept: plan.stays.runs, labels, emptied: filled },
  });
  return plan;
});
