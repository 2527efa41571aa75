import { z } from 'zod';
import { importOptionsSchema, type ImportPreview, type ImportReport } from '@/lib/core/api/imports';
import * as contracts from '@/lib/core/api/imports';
import { isRefusal, Refusal } from '@/lib/core/errors';
import { plural } from '@/lib/core/format';
import { FORMAT_IDS } from '@/lib/formats';
import { writeAudit } from '../platform/audit';
import { withBlobsHeld } from '../platform/blobs/removal';
import { loadProject, type ProjectContext } from '../platform/context';
import { db, json, Prisma, transaction, type Row } from '../platform/db';
import { isFinished } from '../platform/jobs/attempt-job';
import { defineJob, enqueueJob, type RunningJob } from '../platform/jobs/define-job';
import { operation } from '../platform/operation';
import { resolveProject } from '../projects/projects';
import { buildPreview } from './build-preview';
import { importView, lockImport, requireStaged, stopJob } from './import-view';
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

async function enqueue(
  ctx: ProjectContext,
  row: Row.Import,
  kind: 'import' | 'import-preview',
  input: contracts.ImportOptions,
): Promise<contracts.ImportView> {
  const { db, userId } = ctx;
  const options = contracts.importOptionsSchema.parse(input);
  if (options.format && !FORMAT_IDS.includes(options.format)) {
    throw new Refusal('invalid', `format: use one of ${FORMAT_IDS.join(', ')}.`);
  }
  if (!(await db.importFile.count({ where: { importId: row.id } }))) {
    const removed = 'Its files were removed a week after it stopped. Open a new import.';
    throw new Refusal('conflict', row.startedAt ? removed : 'This import has no files yet.');
  }
  await stopJob(ctx, row);
  const job = await enqueueJob(db, {
    kind,
    projectId: row.projectId,
    userId,
    input: { importId: row.id, options },
  });
  const startedAt = kind === 'import' ? new Date() : null;
  const data = { jobId: job.id, options: json(options), preview: Prisma.DbNull, startedAt };
  await ctx.audit({ detail: { import: row.id, ...options } });
  return importView(ctx, await db.import.update({ where: { id: row.id }, data }));
}

export const previewImport = operation(contracts.previewImport, async (ctx, input) =>
  enqueue(ctx, requireStaged(await lockImport(ctx, input.import)), 'import-preview', input),
);

/** Asking again while it runs, or once it has finished, changes nothing. */
export const startImport = operation(contracts.startImport, async (ctx, input) => {
  const row = await lockImport(ctx, input.import);
  if (row.undoneAt) throw new Refusal('conflict', 'This import has been undone. Open a new one.');
  if (row.startedAt) {
    const job = row.jobId && (await ctx.db.job.findUnique({ where: { id: row.jobId } }));
    if (!job)
      throw new Refusal('conflict', 'This import came from the command line. Run it again there.');
    if (row.report || !isFinished(job)) return importView(ctx, row);
  }
  return enqueue(ctx, row, 'import', input);
});

/**
 * The command line's import. It runs here, not as a job, because a worker on another machine could
 * not see the files.
 */
export async function importPaths(projectName: string, input: ImportInput): Promise<ImportReport> {
  const project = await resolveProject(projectName, { create: true });
  if (project.archivedAt) {
    throw new Refusal('conflict', 'This project is archived. A lead can restore it.');
  }
  const { id: projectId } = project;
  const row = await transaction(async (tx) => {
    const data = { projectId, options: json(input.options), startedAt: new Date() };
    const created = await tx.import.create({ data });
    const detail = { import: created.id, ...input.options };
    await writeAudit(tx, { action: 'import.start', projectId, detail });
    return created;
  });
  return withBlobsHeld(() => runImport(project, row, input));
}

/** What `importPaths` would do. It creates nothing, not even the project. */
export async function previewPaths(
  projectName: string,
  input: ImportInput,
): Promise<ImportPreview> {
  const project = await resolveProject(projectName).catch((error: unknown) => {
    if (!isRefusal(error) || error.code !== 'not_found') throw error;
  });
  return (await buildPreview(project?.id, input)).preview;
}
