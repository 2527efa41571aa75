import path from 'node:path';
import * as contracts from '@/lib/core/api/imports';
import { Refusal } from '@/lib/core/errors';
import { LIMITS, withinLimit } from '@/lib/formats/limits';
import { RUNS } from '../labels/visibility';
import { hasBlob, putBlob } from '../platform/blobs';
import { holdBlobsUntilCommit } from '../platform/blobs/removal';
import { db, Prisma, transaction } from '../platform/db';
import { operation } from '../platform/operation';
import { findImport, lockImport, requireStaged, stopJob } from './import-view';

export const createImport = operation(contracts.createImport, async (ctx) => {
  const { id } = await ctx.db.import.create({
    data: { projectId: ctx.project.id, userId: ctx.userId },
  });
  await ctx.audit({ detail: { import: id } });
  return { id };
});

export const uploadImportFile = operation(contracts.uploadImportFile, async (ctx, input) => {
  const { id: importId } = requireStaged(await findImport(ctx, input.import));
  // The path only relates the upload's files to each other. Nothing is ever written under it.
  const name = path.posix.normalize(`/${input.path.replaceAll('\\', '/')}`).slice(1);
  if (!name || name.endsWith('/')) throw new Refusal('invalid', 'path: give the name of a file.');
  if (!ctx.body) throw new Refusal('invalid', 'Send the file as the body of the request.');
  const blob = await putBlob(withinLimit(ctx.body, 'The file', LIMITS.fileBytes));
  await transaction(async (db) => {
    // A stalled upload must not hold the blobs, so it takes the hold late and looks again.
    await holdBlobsUntilCommit(db);
    if (!(await hasBlob(blob.digest))) {
      throw new Refusal('unavailable', 'The file was not stored. Send it again.');
    }
    const row = requireStaged(await lockImport({ ...ctx, db }, importId));
    // They agreed to give up reviewing the runs in the files that were here then, and no others.
    if (row.seenBy.length) {
      throw new Refusal(
        'conflict',
        "Someone has seen this import's labels. Open a new one for more files.",
      );
    }
    await stopJob({ ...ctx, db }, row);
    const key = { importId, path: name };
    await db.importFile.upsert({
      where: { importId_path: key },
      create: { ...key, ...blob },
      update: blob,
    });
    await db.import.updateMany({
      where: { id: importId },
      data: { preview: Prisma.DbNull, jobId: null },
    });
  });
  await ctx.audit({ detail: { import: importId, ...blob } });
  return { path: name, size: blob.size };
});

export const discardImport = operation(contracts.discardImport, async (ctx, input) => {
  const row = requireStaged(await lockImport(ctx, input.import));
  await stopJob(ctx, row);
  await ctx.db.import.delete({ where: { id: row.id } });
  await ctx.audit({ detail: { import: row.id } });
  return { ok: true as const };
});

const KEPT_MS = 7 * 24 * 3_600_000;

/**
 * Forgets uploads that nobody started within a week, and the files of an import that has stood
 * unfinished for a week and has no runs. Starting one again holds its row, and renews `startedAt`.
 */
export async function clearAbandonedUploads(): Promise<void> {
  const weekAgo = new Date(Date.now() - KEPT_MS);
  await db().import.deleteMany({ where: { startedAt: null, createdAt: { lt: weekAgo } } });
  await db().$executeRaw`
    DELETE FROM "ImportFile" WHERE "importId" IN (
      SELECT id FROM "Import" i WHERE report IS NULL AND "startedAt" < ${weekAgo}
        AND NOT EXISTS (SELECT FROM ${RUNS} r WHERE r."projectId" = i."projectId" AND r."importId" = i.id)
        AND NOT EXISTS (SELECT FROM "Job" j WHERE j.id = i."jobId" AND j.status IN ('queued', 'running'))
      FOR NO KEY UPDATE SKIP LOCKED)`;
}
