import { z } from 'zod';
import * as contracts from '@/lib/core/api/releases';
import { Refusal } from '@/lib/core/errors';
import { publicationSchema } from '@/lib/core/release/publication';
import {
  NO_REDACTION,
  redactionSchema,
  scanReport,
  scanReportSchema,
} from '@/lib/core/release/scan';
import { DEFAULT_SPLITS } from '@/lib/core/release/splits';
import { runNamer } from '../labels/run-names';
import { defineJob, enqueueJob } from '../platform/jobs/define-job';
import { operation } from '../platform/operation';
import { findJob } from '../projects/jobs';
import { withRedaction } from './masking/masks';
import { scanRelease } from './masking/scan';
import { withSnapshot } from './snapshot';

export const releaseScanJob = defineJob({
  kind: 'release-scan',
  input: z.object({
    projectId: z.number(),
    notes: z.string().optional(),
    publication: publicationSchema.optional(),
    redact: redactionSchema.default(NO_REDACTION),
  }),
  run(job, { projectId, notes, publication, redact }) {
    const choices = { name: '', notes, publication, splits: DEFAULT_SPLITS };
    return withSnapshot(
      { projectId, choices, job, passes: ['Scanning runs'] },
      async (snapshot) => {
        const scanner = await scanRelease(snapshot);
        const carried = scanner.hiddenBy(snapshot.masks);
        const hidden = scanner.hiddenBy(withRedaction(snapshot.masks, redact));
        const hits = scanner.hits().map((hit) => ({ ...hit, masked: carried.has(hit.id) }));
        const unmasked = scanReport(hits.filter(({ id }) => !hidden.has(id))).totals;
        // Only so many are listed, and those that still need a decision come first.
        return { ...scanReport(hits.sort((a, b) => +a.masked - +b.masked)), unmasked };
      },
    );
  },
});

export const startReleaseScan = operation(contracts.startReleaseScan, async (ctx, input) => {
  const projectId = ctx.project.id;
  const job = await enqueueJob(ctx.db, {
    kind: releaseScanJob.kind,
    projectId,
    userId: ctx.userId,
    input: { projectId, notes: input.notes, publication: input.publication, redact: input.redact },
    runHere: ctx.actor.kind === 'operator',
  });
  return { job };
});

export const getReleaseScan = operation(contracts.getReleaseScan, async (ctx, input) => {
  const job = await findJob(ctx, input.job);
  if (job.kind !== releaseScanJob.kind) throw new Refusal('not_found', 'That job is not a scan.');
  if (job.status !== 'succeeded') {
    throw new Refusal('conflict', job.error ?? `The scan has not finished: it is ${job.status}.`);
  }
  const report = scanReportSchema.parse(job.result);
  const places = report.hits.flatMap((hit) => hit.places);
  const nameOf = await runNamer(
    ctx,
    places.map(({ run }) => run),
  );
  for (const place of places) place.runName = nameOf(place.run, place.sourceId);
  return report;
});
