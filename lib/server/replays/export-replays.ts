import * as contracts from '@/lib/core/api/replays';
import { labelSchema } from '@/lib/core/labels/label';
import { jsonLine } from '@/lib/formats/release/folder';
import type { ReleaseEntry } from '@/lib/formats/release/input';
import { maskedValues } from '@/lib/formats/release/masks';
import { createRedactor } from '@/lib/formats/release/redact';
import { redactedReplayLine } from '@/lib/formats/release/replay';
import { resolveMasks } from '@/lib/formats/release/scan';
import { operation } from '../platform/operation';
import { readRuns, runSizes } from '../releases/read-runs';
import { projectMasks, projectPeople } from '../releases/stored-masks';
import { replayableSql } from './replayable';

export const exportReplays = operation(contracts.exportReplays, async (ctx) => {
  const { db, project } = ctx;
  const runs = await runSizes(db, replayableSql(ctx));
  const [masks, people] = [await projectMasks(db, project.id), await projectPeople(db, project.id)];
  await ctx.audit({ detail: { runs: runs.length } });

  async function* entries(): AsyncGenerator<ReleaseEntry> {
    for await (const page of readRuns(db, runs)) {
      for (const { row, run } of page) {
        const final = labelSchema.nullable().parse(row.finalLabel);
        // This export holds every trace, so the scan must read those that a release withholds.
        // A replay line has no use for a split or a basis.
        yield {
          run: { ...run, source: { ...run.source, mayReshare: true } },
          placement: { taskId: '', split: 'train' },
          final: final && { ...final, basis: 'agreed' },
          reviews: [],
          rulings: [],
        };
      }
    }
  }
  async function* lines(): AsyncGenerator<string> {
    const redactor = createRedactor(maskedValues(await resolveMasks({ entries, people }, masks)));
    for await (const entry of entries()) {
      const line = redactedReplayLine(entry, redactor.entry(entry));
      if (line) yield jsonLine(line);
    }
  }
  const fileName = `${project.slug}-replay.jsonl`;
  return { fileName, mediaType: 'application/x-ndjson', body: lines() };
});
