import * as contracts from '@/lib/core/api/replays';
import { labelSchema } from '@/lib/core/labels/label';
import { replayEffect, type Tally } from '@/lib/core/replay/effect';
import { labelVerdict } from '@/lib/core/replay/tried-steps';
import { jsonLineChunks } from '@/lib/formats/release/json-text';
import { replayLine } from '@/lib/formats/release/replay-line';
import { withRunNames } from '../labels/run-names';
import { contrastSql } from '../labels/tried-steps';
import { closedRuns, type Table, type Viewer } from '../labels/visibility';
import { Prisma, type Row } from '../platform/db';
import { operation } from '../platform/operation';
import { csvFile } from '../runs/csv-file';
import { maskedValues } from './masking/masks';
import { createRedactor } from './masking/redact';
import { resolveMasks } from './masking/scan';
import { readRuns, runSizes } from './read-runs';
import { projectMasks, projectPeople } from './stored-masks';
import type { ReleaseEntry } from './writer/input';

/** The runs whose final label the viewer may see and corrects the decisive step. */
export function replayableRuns(viewer: Viewer): Table<Row.Run> {
  return Prisma.sql`(SELECT * FROM ${closedRuns(viewer)} r WHERE r."finalVerdict" = 'decisive'
    AND (r."finalLabel" #>> '{correction,step}')::int = r."finalStep")`;
}

type Replay = Omit<contracts.Replay, 'runName'>;
type Counted = Pick<Replay, 'run' | 'sourceId' | 'task' | 'step' | 'control'> & {
  corrected: Tally;
};

function majority({ succeeded, reruns }: Tally): Replay['status'] {
  if (reruns === 0) return 'untried';
  return 2 * succeeded > reruns ? 'confirmed' : 'unconfirmed';
}

async function readReplays(viewer: Viewer): Promise<Replay[]> {
  // Reruns of a correction that has since been replaced are kept, but say nothing of this one.
  const contrast = contrastSql(viewer, {
    run: Prisma.sql`labelled.id`,
    step: Prisma.sql`labelled."finalStep"`,
    correction: Prisma.sql`(labelled."finalLabel" -> 'correction')`,
  });
  const rows = await viewer.db.$queryRaw<Counted[]>`
    SELECT digest AS run, "sourceId", left(task, 200) AS task, "finalStep" AS step,
      changed AS corrected, control
    FROM ${replayableRuns(viewer)} labelled, ${contrast} tallies ORDER BY digest COLLATE "C"`;
  return rows.map(({ corrected, ...row }) => ({
    ...row,
    ...corrected,
    status: majority(corrected),
    difference: replayEffect(corrected, row.control),
    verdict: labelVerdict(corrected, row.control),
  }));
}

export const listReplays = operation(contracts.listReplays, async (ctx, input) => {
  const replays = await readReplays(ctx);
  const totals = { confirmed: 0, unconfirmed: 0, untried: 0 };
  const verdicts = { confirmed: 0, not_confirmed: 0, no_control: 0, not_tried: 0 };
  for (const { status, verdict } of replays) {
    totals[status]++;
    verdicts[verdict]++;
  }
  const rows = replays.filter(
    ({ run, status, verdict }) =>
      run > (input.cursor ?? '') &&
      status === (input.status ?? status) &&
      verdict === (input.verdict ?? verdict),
  );
  const items = await withRunNames(ctx, rows.slice(0, input.limit), 'run');
  const nextCursor = rows.length > input.limit ? (items.at(-1)?.run ?? null) : null;
  return { items, totals, verdicts, nextCursor };
});

export const downloadReplays = operation(contracts.downloadReplays, async (ctx, input) => {
  const replays = await readReplays(ctx);
  const rows = replays.filter(({ verdict }) => verdict === (input.verdict ?? verdict));
  return csvFile(`${ctx.project.slug}-replays.csv`, [
    [
      ...['run', 'source_id', 'step', 'corrected_succeeded', 'corrected_reruns'],
      ...['control_succeeded', 'control_reruns', 'difference', 'low', 'high', 'verdict'],
    ],
    ...rows.map(({ run, sourceId, step, succeeded, reruns, control, difference, verdict }) => [
      ...[run, sourceId, step, succeeded, reruns, control.succeeded, control.reruns],
      ...[difference.value, difference.low, difference.high, verdict],
    ]),
  ]);
});

export const exportReplays = operation(contracts.exportReplays, async (ctx, input) => {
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
      const masked = redactor.entry(entry);
      for (const arm of input.control ? (['corrected', 'control'] as const) : [undefined]) {
        const line = replayLine(entry, masked, arm);
        if (line) yield* jsonLineChunks(line);
      }
    }
  }
  const fileName = `${project.slug}-replay.jsonl`;
  return { fileName, mediaType: 'application/x-ndjson', body: lines() };
});
