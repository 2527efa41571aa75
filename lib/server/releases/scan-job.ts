import { z } from 'zod';
import { NO_REDACTION, redactionSchema, scanReport } from '@/lib/core/release/scan';
import { DEFAULT_SPLITS } from '@/lib/core/release/splits';
import { withRedaction } from '@/lib/formats/release/masks';
import { scanRelease } from '@/lib/formats/release/scan';
import { defineJob } from '../platform/jobs/define-job';
import { withSnapshot } from './snapshot';

export const releaseScanJob = defineJob({
  kind: 'release-scan',
  input: z.object({
    projectId: z.number(),
    notes: z.string().optional(),
    redact: redactionSchema.default(NO_REDACTION),
  }),
  run(job, { projectId, notes, redact }) {
    const choices = { name: '', notes, splits: DEFAULT_SPLITS };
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
