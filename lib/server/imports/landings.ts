import { importPreviewSchema, SAMPLED_RUNS, type ImportPreview } from '@/lib/core/api/imports';
import { Refusal } from '@/lib/core/errors';
import { plural } from '@/lib/core/format';
import { can } from '@/lib/core/protocol/permissions';
import { unblind } from '../labels/unblind';
import { openedRuns } from '../labels/visibility';
import type { ProjectContext } from '../platform/context';
import type { Row } from '../platform/db';
import { addSightings, sightingsOf } from './sightings';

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
