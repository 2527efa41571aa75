import type { z } from 'zod';
import * as contracts from '@/lib/core/api/replays';
import { labelSchema } from '@/lib/core/labels/label';
import { jsonLine } from '@/lib/formats/release/folder';
import { withRunNames } from '../labels/run-names';
import { closedRuns, rerunsOf, type Table, type Viewer } from '../labels/visibility';
import { Prisma, type Row } from '../platform/db';
import { operation } from '../platform/operation';
import { maskedValues } from './masking/masks';
import { createRedactor } from './masking/redact';
import { resolveMasks } from './masking/scan';
import { readRuns, runSizes } from './read-runs';
import { projectMasks, projectPeople } from './stored-masks';
import type { ReleaseEntry } from './writer/input';
import { replayLine } from './writer/replay';

/** The runs whose final label the viewer may see and corrects the decisive step. */
export function replayableRuns(viewer: Viewer): Table<Row.Run> {
  return Prisma.sql`(SELECT * FROM ${closedRuns(viewer)} r WHERE r."finalVerdict" = 'decisive'
    AND (r."finalLabel" #>> '{correction,step}')::int = r."finalStep")`;
}

type Item = z.infer<typeof contracts.listReplays.output>['items'][number];

export const listReplays = operation(contracts.listReplays, async (ctx, input) => {
  // Reruns of a correction that has since been replaced are kept, but say nothing of this one.
  const replays = Prisma.sql`
    SELECT r.digest AS run, r."sourceId", left(r.task, 200) AS task, r."finalStep" AS step,
      count(o.attempt)::int AS reruns, (count(*) FILTER (WHERE o.succeeded))::int AS succeeded,
      CASE WHEN count(o.attempt) = 0 THEN 'untried'
        WHEN 2 * count(*) FILTER (WHERE o.succeeded) > count(o.attempt) THEN 'confirmed'
        ELSE 'unconfirmed' END AS status
    FROM ${replayableRuns(ctx)} r
    LEFT JOIN ${rerunsOf(ctx)} o ON o."runId" = r.id AND o.arm = 'corrected'
      AND o.correction = r."finalLabel" -> 'correction'
    GROUP BY 1, 2, 3, 4`;
  const counts = await ctx.db.$queryRaw<{ status: contracts.ReplayStatus; runs: number }[]>`
    SELECT status, count(*)::int AS runs FROM (${replays}) replay GROUP BY status`;
  const rows = await ctx.db.$queryRaw<Item[]>`
    SELECT * FROM (${replays}) replay
    WHERE run > ${input.cursor ?? ''} AND status = coalesce(${input.status ?? null}::text, status)
    ORDER BY run LIMIT ${input.limit + 1}`;

  const totals = { confirmed: 0, unconfirmed: 0, untried: 0 };
  for (const { status, runs } of counts) totals[status] = runs;
  const items = await withRunNames(ctx, rows.slice(0, input.limit), 'run');
  return {
    items,
    totals,
    nextCursor: rows.length > input.limit ? (items.at(-1)?.run ?? null) : null,
  };
});

export const exportReplays = operation(contracts.exportReplays, async (ctx) => {
  const { db, project } = ctx;
  const runs = await runSizes(db, replayableRuns(ctx));
  const [masks, people] = [await projectMasks(db, project.id), await projectPeople(db, project.id)];
  await ctx.audit({ detail: { runs: runs.length } });

  async function* entries(): AsyncGenerator<ReleaseEntry> {
    for await (const page of readRuns(db, replayableRuns(ctx), runs)) {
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
      const line = replayLine(entry, redactor.entry(entry));
      if (line) yield jsonLine(line);
    }
  }
  const fileName = `${project.slug}-replay.jsonl`;
  return { fileName, mediaType: 'application/x-ndjson', body: lines() };
});
