import * as contracts from '@/lib/core/api/replays';
import { labelSchema } from '@/lib/core/labels/label';
import { jsonLine } from '@/lib/formats/release/folder';
import { replayLine } from '@/lib/formats/release/replay';
import { operation } from '../platform/operation';
import { readRuns, runSizes } from '../releases/read-runs';
import { replayableSql } from './replayable';

export const exportReplays = operation(contracts.exportReplays, async (ctx) => {
  const runs = await runSizes(ctx.db, replayableSql(ctx));
  await ctx.audit({ detail: { runs: runs.length } });
  async function* lines(): AsyncGenerator<string> {
    for await (const page of readRuns(ctx.db, runs)) {
      for (const { row, run } of page) {
        const line = replayLine(run, labelSchema.nullable().parse(row.finalLabel));
        if (line) yield jsonLine(line);
      }
    }
  }
  const fileName = `${ctx.project.slug}-replay.jsonl`;
  return { fileName, mediaType: 'application/x-ndjson', body: lines() };
});
