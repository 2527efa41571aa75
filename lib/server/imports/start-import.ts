import * as contracts from '@/lib/core/api/imports';
import { Refusal } from '@/lib/core/errors';
import { FORMAT_IDS } from '@/lib/formats';
import type { ProjectContext } from '../platform/context';
import { json, Prisma, type Row } from '../platform/db';
import { isFinished } from '../platform/jobs/attempt-job';
import { enqueueJob } from '../platform/jobs/enqueue-job';
import { operation } from '../platform/operation';
import { lockImport, requireStaged, stopJob } from './find-import';
import { importView } from './import-view';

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
    throw new Refusal('conflict', 'This import has no files yet.');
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
