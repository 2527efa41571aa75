import { z } from 'zod';
import { importPreviewSchema, SAMPLED_RUNS, type ImportPreview } from '@/lib/core/api/imports';
import { Refusal } from '@/lib/core/errors';
import { plural } from '@/lib/core/format';
import { can } from '@/lib/core/protocol/permissions';
import { unblind } from '../labels/unblind';
import { openedRuns, RUNS } from '../labels/visibility';
import type { ProjectContext } from '../platform/context';
import type { Db, Row } from '../platform/db';

/** Someone saw a label on a run. It names the run by its public id, which outlasts the run's row. */
const sightingSchema = z.object({ run: z.string(), userId: z.string() });
export type Sighting = z.infer<typeof sightingSchema>;

function sightingsOf(row: Pick<Row.Import, 'sightings'>): Sighting[] {
  return sightingSchema.array().parse(row.sightings);
}

export async function addSightings(db: Db, importId: string, added: Sighting[]): Promise<void> {
  await db.$executeRaw`
    UPDATE "Import" SET sightings = sightings || ${JSON.stringify(added)}::jsonb WHERE id = ${importId}`;
}

/** Whoever saw these runs' labels, in a preview or before an undo, is never handed them to review. */
export async function exposeToViewers(
  db: Db,
  { id, projectId }: Pick<Row.Import, 'id' | 'projectId'>,
  runIds: number[],
): Promise<void> {
  await db.$executeRaw`
    INSERT INTO "Exposure" ("runId", "userId")
    SELECT run, person.id FROM unnest(${runIds}::int[]) run, "User" person
    WHERE person.id IN (SELECT unnest("seenBy") FROM "Import" WHERE id = ${id})
    UNION
    SELECT r.id, person.id
    FROM "Import" i, jsonb_to_recordset(i.sightings) AS seen(run text, "userId" text), ${RUNS} r, "User" person
    WHERE i."projectId" = ${projectId} AND r.id = ANY(${runIds}::int[])
      AND r.digest = seen.run AND person.id = seen."userId"
    UNION
    SELECT r.id, seen."userId" FROM "SeenRun" seen
    JOIN "Project" p ON p.id = seen."projectId" AND NOT p.exploratory
    JOIN ${RUNS} r ON r."projectId" = p.id AND r.digest = seen.digest
    WHERE p.id = ${projectId} AND r.id = ANY(${runIds}::int[])
    ON CONFLICT DO NOTHING`;
}

type Landings = ImportPreview['landings'];

/**
 * A landing shows the step that a table's label points at, and so gives the label away.
 * These are the ones on runs that the viewer can never review, or has chosen to see.
 */
export async function visibleLandings(
  ctx: ProjectContext,
  row: Row.Import,
  landings: Landings,
): Promise<Landings> {
  if (!landings.length) return [];
  const stored = await ctx.db.$queryRaw<{ run: string }[]>`
    SELECT r.digest AS run FROM ${openedRuns(ctx)} r
    WHERE r.digest = ANY(${landings.flatMap(({ runId }) => runId ?? [])}::text[])`;
  const own = sightingsOf(row).filter(({ userId }) => userId === ctx.userId);
  const open = new Set([...stored, ...own].map(({ run }) => run));
  return landings.filter(({ runId }) => runId && open.has(runId));
}

/**
 * Shows the landings of a few more runs, so that the viewer can check whether steps count from 0
 * or 1 and still review all the other runs.
 */
export async function openSample(
  ctx: ProjectContext,
  row: Row.Import,
  confirmed: boolean,
): Promise<void> {
  const { db, project, userId } = ctx;
  const { landings = [] } = importPreviewSchema.nullable().parse(row.preview) ?? {};
  const shown = new Set(await visibleLandings(ctx, row, landings));
  const hidden = landings.flatMap((landing) => (shown.has(landing) ? [] : (landing.runId ?? [])));
  const runs = [...new Set(hidden)].slice(0, SAMPLED_RUNS);
  if (userId === null || !runs.length) return;
  if (can(ctx.roles, 'review') && !confirmed) {
    throw new Refusal(
      'would_unblind',
      `This shows labels on ${plural(runs.length, 'run')} that you could review. ` +
        'If you go on, that is recorded, and you cannot review them. The other runs stay open to you.',
    );
  }
  const stored = await db.run.findMany({
    where: { projectId: project.id, digest: { in: runs } },
    select: { id: true },
  });
  await unblind(ctx, { runIds: stored.map(({ id }) => id), what: 'This sample', confirmed });
  await addSightings(
    db,
    row.id,
    runs.map((run) => ({ run, userId })),
  );
}
