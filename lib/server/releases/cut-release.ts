import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdir, readdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import * as contracts from '@/lib/core/api/releases';
import { Refusal } from '@/lib/core/errors';
import { publicationSchema } from '@/lib/core/release/publication';
import { redactionSchema, scanReport } from '@/lib/core/release/scan';
import { splitSettingsSchema } from '@/lib/core/release/splits';
import { nameIsTaken, type Manifest } from '@/lib/core/release/summary';
import { describeFile } from '@/lib/formats/release/folder';
import { MANIFEST_FILE } from '@/lib/formats/release/manifest';
import { writeAudit } from '../platform/audit';
import { blobSize, putBlob, readBlob } from '../platform/blobs';
import { holdBlobsUntilCommit } from '../platform/blobs/removal';
import { withScratchPath } from '../platform/data-folder';
import { db, json, transaction } from '../platform/db';
import { defineJob, enqueueJob } from '../platform/jobs/define-job';
import { operation } from '../platform/operation';
import { ignoring } from '../platform/system-error';
import { countContents } from './contents';
import { needsScan, withRedaction } from './masking/masks';
import { lastSplits } from './placements';
import { withSnapshot } from './snapshot';
import { addMasks, keepMaskedValues, projectMasks, viewMasks } from './stored-masks';
import { storedManifest } from './stored-release';
import { writeRelease } from './writer/write';

/** A release becomes visible in one last update, so an interrupted job leaves no partial release. */
export const releaseJob = defineJob({
  kind: 'release',
  input: z.object({
    release: z.string(),
    notes: z.string().optional(),
    publication: publicationSchema.optional(),
    redact: redactionSchema,
  }),
  async run(job, { release: id, notes, publication, redact }) {
    const { projectId, name, options, digest } = await db().release.findUniqueOrThrow({
      where: { id },
    });
    if (digest) return { release: id };
    const choices = { name, notes, publication, splits: splitSettingsSchema.parse(options) };
    const scans = needsScan(withRedaction(await projectMasks(db(), projectId), redact));
    const passes = [...(scans ? ['Finding what to redact'] : []), 'Writing runs'];

    return withScratchPath(async (folder) => {
      const { manifest, unredacted, masks, labelledRuns } = await withSnapshot(
        { projectId, choices, job, passes },
        async (snapshot) => ({
          ...(await writeRelease(folder, snapshot, redact)),
          labelledRuns: snapshot.labelledRuns,
        }),
      );
      const files = [await describeFile(folder, MANIFEST_FILE), ...manifest.files];
      for (const [index, file] of files.entries()) {
        job.signal.throwIfAborted();
        job.progress(index, files.length, 'Storing files');
        if ((await blobSize(file.sha256)) === file.bytes) continue;
        await putBlob(createReadStream(path.join(folder, file.path)));
      }
      await transaction(async (tx) => {
        // If the job has lost its lock, the files that an earlier try stored may be gone.
        await holdBlobsUntilCommit(tx);
        job.signal.throwIfAborted();
        const { digest } = manifest;
        const data = { manifest: json({ ...manifest, files }), digest, labelledRuns };
        await tx.release.updateMany({ where: { id, digest: null }, data });
        await keepMaskedValues(tx, projectId, masks);
        const detail = { name, digest, runs: manifest.counts.runs };
        await writeAudit(tx, { action: 'release.finish', projectId, userId: job.userId, detail });
      });
      job.progress(files.length, files.length, 'Done');
      return { release: id, unredacted: scanReport(unredacted).totals };
    });
  },
});

export const cutRelease = operation(contracts.cutRelease, async (ctx, input) => {
  const { db, userId } = ctx;
  const { name, notes, publication, redact } = input;
  const projectId = ctx.project.id;
  await db.$executeRaw`SELECT pg_advisory_xact_lock(hashtext(${`release:${projectId}:${name}`}))`;

  const taken = await db.release.findUnique({ where: { projectId_name: { projectId, name } } });
  if (taken?.digest) {
    throw new Refusal('conflict', nameIsTaken(name));
  }
  if (taken) {
    const id = taken.jobId ?? '';
    if (await db.job.count({ where: { id, status: { in: ['queued', 'running'] } } })) {
      throw new Refusal('conflict', `Release "${name}" is being cut now.`);
    }
    await db.release.delete({ where: { id: taken.id } });
  }

  const unmasked = await addMasks(db, projectId, redact);
  const id = randomUUID();
  const splits = input.splits ?? (await lastSplits(db, projectId));
  const job = await enqueueJob(db, {
    kind: releaseJob.kind,
    projectId,
    userId,
    input: { release: id, notes, publication, redact },
    runHere: ctx.actor.kind === 'operator',
  });
  await db.release.create({ data: { id, projectId, name, jobId: job.id, options: splits } });
  const masks = { added: redact.hits.length + redact.texts.length, removed: unmasked };
  await ctx.audit({ detail: { name, splits, redactedKinds: redact.kinds, masks } });
  return { id, name, job };
});

export const previewRelease = operation(contracts.previewRelease, async ({ db, project }) => ({
  ...(await countContents(db, project.id)),
  splits: await lastSplits(db, project.id),
  masks: await viewMasks(db, project.id),
}));

/** Files left from something else would become part of the release. */
export async function requireEmptyFolder(folder: string): Promise<void> {
  if ((await readdir(folder).catch(ignoring('ENOENT')))?.length) {
    throw new Refusal('conflict', `${folder} is not empty. Choose a new or an empty folder.`);
  }
}

/**
 * Copies a finished release out of the blob store, or just the files that `wanted` picks. It checks
 * no permission and unblinds nobody: it is for the operator and for jobs.
 */
export async function writeReleaseToFolder(
  releaseId: string,
  folder: string,
  wanted: (path: string) => boolean = () => true,
): Promise<Manifest> {
  const manifest = storedManifest(
    await db().release.findUniqueOrThrow({ where: { id: releaseId } }),
  );
  await requireEmptyFolder(folder);
  // manifest.json is listed first and written last, so a folder that has one is whole.
  for (const file of manifest.files.toReversed().filter((each) => wanted(each.path))) {
    const target = path.join(folder, file.path);
    await mkdir(path.dirname(target), { recursive: true });
    await writeFile(target, readBlob(file.sha256));
  }
  return manifest;
}
