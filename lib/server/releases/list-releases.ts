import * as contracts from '@/lib/core/api/releases';
import { releaseSummarySchema } from '@/lib/core/release/summary';
import { operation } from '../platform/operation';

type Listed = { id: string; name: string; createdAt: Date; jobId: string | null; summary: unknown };

export const listReleases = operation(contracts.listReleases, async ({ db, project }) => {
  const rows = await db.$queryRaw<Listed[]>`
    SELECT id, name, "createdAt", "jobId", manifest - 'files' AS summary
    FROM "Release" WHERE "projectId" = ${project.id} ORDER BY "createdAt" DESC`;
  const jobs = await db.job.findMany({
    where: { id: { in: rows.flatMap((row) => row.jobId ?? []) } },
  });
  return {
    items: rows.map((row) => ({
      ...row,
      createdAt: row.createdAt.toISOString(),
      summary: releaseSummarySchema.nullable().parse(row.summary),
      job: jobs.find((job) => job.id === row.jobId) ?? null,
    })),
  };
});
