import path from 'node:path';
import type { Readable } from 'node:stream';
import { ZipFile } from 'yazl';
import { z } from 'zod';
import * as contracts from '@/lib/core/api/releases';
import { scanReportSchema } from '@/lib/core/release/scan';
import { releaseSummarySchema, type ReleaseFile } from '@/lib/core/release/summary';
import { compareReleases as compare } from '@/lib/formats/release/compare';
import { withRunNames } from '../labels/run-names';
import { unblind } from '../labels/unblind';
import { readBlob } from '../platform/blobs';
import type { ProjectContext } from '../platform/context';
import { transaction, type Row } from '../platform/db';
import { operation } from '../platform/operation';
import {
  findFile,
  findRelease,
  openRelease,
  recordedManifest,
  storedManifest,
} from './stored-release';

type Listed = Pick<
  Row.Release,
  'id' | 'name' | 'createdAt' | 'jobId' | 'withdrawnAt' | 'withdrawalReason'
>;

const withTextDates = (row: Listed) => ({
  ...row,
  createdAt: row.createdAt.toISOString(),
  withdrawnAt: row.withdrawnAt?.toISOString() ?? null,
});

export const listReleases = operation(contracts.listReleases, async ({ db, project }) => {
  const rows = await db.$queryRaw<(Listed & { summary: unknown })[]>`
    SELECT id, name, "createdAt", "jobId", "withdrawnAt", "withdrawalReason",
      manifest - 'files' AS summary
    FROM "Release" WHERE "projectId" = ${project.id} ORDER BY "createdAt" DESC`;
  const jobs = await db.job.findMany({
    where: { id: { in: rows.flatMap((row) => row.jobId ?? []) } },
  });
  return {
    items: rows.map((row) => ({
      ...withTextDates(row),
      summary: releaseSummarySchema.nullable().parse(row.summary),
      job: jobs.find((job) => job.id === row.jobId) ?? null,
    })),
  };
});

const resultSchema = z.object({ unredacted: scanReportSchema.shape.totals });

export const getRelease = operation(contracts.getRelease, async (ctx, input) => {
  const row = await findRelease(ctx, input.release);
  const job = await ctx.db.job.findUnique({ where: { id: row.jobId ?? '' } });
  const summary = row.manifest ? recordedManifest(row) : null;
  const files = summary?.files ?? [];
  return {
    ...withTextDates(row),
    job,
    summary,
    files: files.filter(({ path }) => !path.startsWith('images/')),
    bytes: files.reduce((sum, file) => sum + file.bytes, 0),
    unredacted: resultSchema.safeParse(job?.result).data?.unredacted ?? {},
  };
});

function openLabels(ctx: ProjectContext, release: Row.Release, confirmed: boolean): Promise<void> {
  return unblind(ctx, { runIds: release.labelledRuns, what: `Release ${release.name}`, confirmed });
}

export const unblindRelease = operation(contracts.unblindRelease, async (ctx, input) => {
  await openLabels(ctx, await findRelease(ctx, input.release), input.unblind);
  return { ok: true as const };
});

async function* zip(folder: string, files: ReleaseFile[], mtime: Date): AsyncGenerator<Uint8Array> {
  const archive = new ZipFile();
  const output = archive.outputStream as Readable;
  const fail = (error: Error): void => void output.destroy(error);
  let reading: Readable | undefined;
  archive.on('error', fail);
  for (const file of files) {
    const compress = !/^images\/|\.parquet$/.test(file.path);
    archive.addReadStreamLazy(
      `${folder}/${file.path}`,
      { mtime, compress, size: file.bytes },
      (give) => {
        reading = readBlob(file.sha256).on('error', fail);
        give(null, reading);
      },
    );
  }
  archive.end();
  try {
    yield* output;
  } finally {
    reading?.destroy();
  }
}

export const downloadRelease = operation(contracts.downloadRelease, async (ctx, input) => {
  const release = await findRelease(ctx, input.release);
  const manifest = storedManifest(release);
  const file = input.path === undefined ? null : findFile(manifest, input.path);
  await transaction((db) => openLabels({ ...ctx, db }, release, input.unblind));

  if (file) {
    const [fileName, body] = [path.posix.basename(file.path), readBlob(file.sha256)];
    return { fileName, mediaType: 'application/octet-stream', size: file.bytes, body };
  }
  // The slug is made from the project's name, which the release may have masked.
  const folder = `${manifest.project.includes('█') ? 'release' : ctx.project.slug}-${release.name}`;
  const body = zip(folder, manifest.files, release.createdAt);
  return { fileName: `${folder}.zip`, mediaType: 'application/zip', body };
});

export const compareReleases = operation(contracts.compareReleases, async (ctx, input) => {
  const [from, to] = [await findRelease(ctx, input.from), await findRelease(ctx, input.to)];
  const comparison = await compare(openRelease(from), openRelease(to));
  await unblind(ctx, {
    runIds: [...new Set([...from.labelledRuns, ...to.labelledRuns])],
    what: `The comparison of ${from.name} with ${to.name}`,
    confirmed: input.unblind,
  });
  return { ...comparison, runs: await withRunNames(ctx, comparison.runs, 'run') };
});

export const withdrawRelease = operation(contracts.withdrawRelease, async (ctx, input) => {
  const release = await findRelease(ctx, input.release);
  const { name, digest } = recordedManifest(release);
  const { count } = await ctx.db.release.updateMany({
    where: { id: release.id, withdrawnAt: null },
    data: { withdrawnAt: new Date(), withdrawalReason: input.reason || null },
  });
  // The reason may well name what leaked, so it stays out of the audit log.
  await ctx.audit({ detail: { name, digest, ...(count === 0 && { alreadyWithdrawn: true }) } });
  return { ok: true as const };
});
