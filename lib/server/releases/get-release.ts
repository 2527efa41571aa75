import { z } from 'zod';
import * as contracts from '@/lib/core/api/releases';
import { scanReportSchema } from '@/lib/core/release/scan';
import { operation } from '../platform/operation';
import { findRelease, recordedManifest } from './stored-release';

const resultSchema = z.object({ unredacted: scanReportSchema.shape.totals });

export const getRelease = operation(contracts.getRelease, async (ctx, input) => {
  const row = await findRelease(ctx, input.release);
  const job = await ctx.db.job.findUnique({ where: { id: row.jobId ?? '' } });
  const summary = row.manifest ? recordedManifest(row) : null;
  const files = summary?.files ?? [];
  return {
    ...row,
    createdAt: row.createdAt.toISOString(),
    withdrawnAt: row.withdrawnAt?.toISOString() ?? null,
    job,
    summary,
    files: files.filter(({ path }) => !path.startsWith('images/')),
    bytes: files.reduce((sum, file) => sum + file.bytes, 0),
    unredacted: resultSchema.safeParse(job?.result).data?.unredacted ?? {},
  };
});
