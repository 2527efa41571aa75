import { createReadStream } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { redactionSchema, scanReport } from '@/lib/core/release/scan';
import { splitSettingsSchema } from '@/lib/core/release/splits';
import { describeFile } from '@/lib/formats/release/folder';
import { MANIFEST_FILE } from '@/lib/formats/release/manifest';
import { needsScan, withRedaction } from '@/lib/formats/release/masks';
import { writeRelease } from '@/lib/formats/release/write';
import { writeAudit } from '../platform/audit';
import { blobSize, putBlob } from '../platform/blobs';
import { db, json, transaction } from '../platform/db';
import { withScratchPath } from '../platform/folder/scratch';
import { defineJob } from '../platform/jobs/define-job';
import { withSnapshot } from './snapshot';
import { keepMaskedValues, projectMasks } from './stored-masks';

/** A release becomes visible in one last update, so an attempt that is cut short leaves no half of one. */
export const releaseJob = defineJob({
  kind: 'release',
  input: z.object({ release: z.string(), notes: z.string().optional(), redact: redactionSchema }),
  async run(job, { release: id, notes, redact }) {
    const { projectId, name, options, digest } = await db().release.findUniqueOrThrow({
      where: { id },
    });
    if (digest) return { release: id };
    const choices = { name, notes, splits: splitSettingsSchema.parse(options) };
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
        const data = {
          manifest: json({ ...manifest, files }),
          digest: manifest.digest,
          labelledRuns,
        };
        await tx.release.updateMany({ where: { id, digest: null }, data });
        await keepMaskedValues(tx, projectId, masks);
        const detail = { name, digest: manifest.digest, runs: manifest.counts.runs };
        await writeAudit(tx, { action: 'release.finish', projectId, userId: job.userId, detail });
      });
      job.progress(files.length, files.length, 'Done');
      return { release: id, unredacted: scanReport(unredacted).totals };
    });
  },
});
