import type { LiveReply } from '@/lib/core/api/live';
import { Refusal } from '@/lib/core/errors';
import { plural } from '@/lib/core/format';
import { can } from '@/lib/core/protocol/permissions';
import { unblind } from '../../labels/unblind';
import { blindSql, runsWhere } from '../../labels/visibility';
import { writeAudit } from '../../platform/audit';
import { OPERATOR, type Project, type ProjectContext } from '../../platform/context';
import { transaction, type Db } from '../../platform/db';
import type { LiveRow } from './live-run';
import { loadWarnings, toReply } from './live-view';

// A warning is a model's label. Nobody is shown one until they are on record as its watcher.

const WHAT = 'This live warning';

type Frozen = Pick<LiveRow, 'runId' | 'earlierRunIds'>;

function frozenAs({ runId, earlierRunIds }: Frozen): number[] {
  return runId === null ? [] : [runId, ...earlierRunIds];
}

function onTransaction(ctx: ProjectContext, db: Db): ProjectContext {
  const { userId, project } = ctx;
  const facts = { action: 'live.watch', projectId: project.id, userId };
  return { ...ctx, db, audit: (more) => writeAudit(db, { ...facts, ...more }) };
}

async function unwatched<Live extends { id: number }>(
  { db, userId }: ProjectContext,
  runs: Live[],
): Promise<Live[]> {
  if (userId === null) return [];
  const rows = await db.liveWatcher.findMany({
    where: { userId, liveRunId: { in: runs.map(({ id }) => id) } },
  });
  const watched = new Set(rows.map((row) => row.liveRunId));
  return runs.filter(({ id }) => !watched.has(id));
}

/** Warns a caller who could review these runs, then records that they watch. Needs a transaction. */
export async function watch(
  ctx: ProjectContext,
  runs: { id: number }[],
  confirmed: boolean,
): Promise<void> {
  const { db, userId } = ctx;
  const ids = (await unwatched(ctx, runs)).map(({ id }) => id);
  if (userId === null || !ids.length) return;
  if (can(ctx.roles, 'review') && !confirmed) {
    throw new Refusal(
      'would_unblind',
      `A warning names the step that a method suspects, and you annotate in this project. ` +
        `If you go on, that is recorded, and you cannot review ${plural(ids.length, 'live run')}.`,
      { runs: ids.length },
    );
  }
  // With the lock, a run is either frozen by now or will be frozen with this watcher on record.
  const locked = await db.$queryRaw<Frozen[]>`
    SELECT "runId", "earlierRunIds" FROM "LiveRun"
    WHERE id = ANY(${ids}::int[]) ORDER BY id FOR NO KEY UPDATE`;
  await db.liveWatcher.createMany({
    data: ids.map((liveRunId) => ({ liveRunId, userId })),
    skipDuplicates: true,
  });
  const runIds = locked.flatMap(frozenAs);
  if (runIds.length) await unblind(ctx, { runIds, what: WHAT, confirmed });
  await ctx.audit({ action: 'live.watch', detail: { liveRuns: ids, runs: ids.length } });
}

/** A lead who does not annotate is shown warnings unasked, but could annotate later, so it is recorded. */
export async function watchUnasked(ctx: ProjectContext, runs: LiveRow[]): Promise<void> {
  const fresh = can(ctx.roles, 'review') ? [] : await unwatched(ctx, runs);
  if (!fresh.length) return;
  const blind = await runsWhere(ctx.db, fresh.flatMap(frozenAs), blindSql(ctx));
  const shown = fresh.filter((live) => !frozenAs(live).some((id) => blind.has(id)));
  if (shown.length) await transaction((tx) => watch(onTransaction(ctx, tx), shown, false));
}

/** The reply to a write. A project token stands for a harness; any other caller is a person. */
export async function replyTo(
  ctx: ProjectContext,
  live: LiveRow,
  confirmed: boolean,
): Promise<LiveReply> {
  const isHarness = ctx.actor.kind === 'user' && ctx.actor.token?.projectId != null;
  if (!isHarness) await watch(ctx, [live], confirmed);
  return toReply(live, (await loadWarnings(ctx, [live])).get(live.id));
}

/** Whoever watched a live run, or saw an earlier part's labels, is not blind to the frozen run. */
export async function exposeWatchers(
  db: Db,
  project: Project,
  live: LiveRow,
  runId: number,
): Promise<void> {
  const seen = await db.$queryRaw<{ userId: string }[]>`
    SELECT "userId" FROM "LiveWatcher" WHERE "liveRunId" = ${live.id}
    UNION SELECT "userId" FROM "Exposure" WHERE "runId" = ${live.runId}
    EXCEPT SELECT "userId" FROM "Exposure" WHERE "runId" = ${runId}`;
  for (const { userId } of seen) {
    const audit: ProjectContext['audit'] = (facts) =>
      writeAudit(db, { action: 'labels.open', projectId: project.id, userId, ...facts });
    await unblind(
      { db, project, userId, audit, actor: OPERATOR, roles: ['annotator'] },
      { runIds: [runId], what: WHAT, confirmed: true },
    );
  }
}
