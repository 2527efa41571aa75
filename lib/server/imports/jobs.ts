import { z } from 'zod';
import { importOptionsSchema } from '@/lib/core/api/imports';
import { Refusal } from '@/lib/core/errors';
import { plural } from '@/lib/core/format';
import { loadProject } from '../platform/context';
import { db, json, type Row } from '../platform/db';
import { defineJob, type RunningJob } from '../platform/jobs/define-job';
import { buildPreview } from './build-preview';
import { importEntries, type ImportInput } from './read-input';
import { runImport } from './run-import';

const input = z.object({ importId: z.string(), options: importOptionsSchema });

async function staged(
  job: RunningJob,
  { importId, options }: z.infer<typeof input>,
): Promise<[Row.Import, ImportInput]> {
  const row = await db().import.findUnique({ where: { id: importId }, include: { files: true } });
  if (!row) throw new Refusal('not_found', 'The import was discarded.');
  const files = importEntries(row.files);
  const onProgress = (share: number, runs: number) =>
    job.progress(share, 1, `${plural(runs, 'run')} read`);
  return [row, { files, options, signal: job.signal, onProgress }];
}

export const previewJob = defineJob({
  kind: 'import-preview',
  input,
  async run(job, given) {
    const [row, files] = await staged(job, given);
    const { preview, runIds } = await buildPreview(row.projectId, files);
    // A later preview, or the import itself, may have taken over.
    await db().import.updateMany({
      where: { id: row.id, jobId: job.id },
      data: { preview: json(preview), runIds },
    });
  },
});

export const importJob = defineJob({
  kind: 'import',
  input,
  async run(job, given) {
    const [row, files] = await staged(job, given);
    await runImport(await loadProject(db(), row.projectId), row, files);
  },
});
