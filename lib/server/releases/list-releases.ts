import * as contracts from '@/lib/core/api/releases';
import { releaseSummarySchema } from '@/lib/core/release/summary';
import type { Row } from '../platform/db';
import { operation } from '../platform/operation';

type Listed = Omit<
  Row.Release,
  'projectId' | 'options' | 'manifest' | 'digest' | 'labelledRuns'
> & { summary: unknown };

export const listReleases = operation(contracts.listReleases, async ({ db, project }) => {
  const rows = await db.$queryRaw<Listed[]>`
    SELECT id, name, "createdAt", "jobId", "withdrawnAt", "withdrawalReason",
      manifest - 'files' AS summary
    FROM "Release" WHERE "projectId" = ${project.id} ORDER BY "createdAt" DESC`;
  const jobs = await db.job.findMany({
    where: { id: { in: rows.flatMap((row) => row.jobId ?? []) } },
  });
  return {
    items: rows.map((row) => ({
      ...row,
      createdAt: row.createdAt.toISOString(),
      withdrawnAt: row.withdrawnAt?.toISOString() ?? null,
      summary: releaseSummarySchema.nullable().parse(row.summary),
      job: jobs.find((job) => job.id === row.jobId) ?? null,
    })),
  };
});
