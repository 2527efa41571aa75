import { Refusal } from '@/lib/core/errors';
import { stepSchema, type Step } from '@/lib/core/trace/step';
import { constraintsRevisionSql, LIVE_LABELS } from '../../labels/visibility';
import type { ProjectContext } from '../../platform/context';
import type { Db, Prisma } from '../../platform/db';
import { inWebProcess, leaveWebProcess } from '../../platform/tasks/define-task';

type Scope = Pick<ProjectContext, 'db' | 'project'>;

export const WITH_RUN = { run: { select: { digest: true } } } as const;
export type LiveRow = Prisma.LiveRunGetPayload<{
  include: typeof WITH_RUN;
  omit: typeof LIVE_LABELS;
}>;

/** How many of a run's latest steps its page shows. */
export const LATEST_STEPS = 20;

/** An open run that has sent nothing new for this long is closed. */
export const SILENCE_MINUTES = 30;

/** The most of a live run's facts, steps or spans that the web process handles itself. */
export const QUICK_BYTES = 100_000;

/** Leaves the web process if a run's facts and the steps with these numbers are too large for it. */
export async function leaveIfLarge(
  { db, project }: Scope,
  sourceId: string,
  stepNumbers: number[] = [],
): Promise<void> {
  if (!inWebProcess()) return;
  const [size] = await db.$queryRaw<{ bytes: number }[]>`
    SELECT (octet_length(concat(opening, ending)) + (
      SELECT coalesce(sum(octet_length(body)), 0) FROM "LiveStep"
      WHERE "liveRunId" = live.id AND number = ANY(${stepNumbers}::int[])))::float8 AS bytes
    FROM "LiveRun" live WHERE "projectId" = ${project.id} AND "sourceId" = ${sourceId}`;
  if (size && size.bytes > QUICK_BYTES) leaveWebProcess();
}

export function liveRunOrNull({ db, project }: Scope, sourceId: string): Promise<LiveRow | null> {
  return db.liveRun.findUnique({
    where: { projectId_sourceId: { projectId: project.id, sourceId } },
    include: WITH_RUN,
    omit: LIVE_LABELS,
  });
}

export async function findLiveRun(scope: Scope, sourceId: string): Promise<LiveRow> {
  const live = await liveRunOrNull(scope, sourceId);
  if (!live) throw new Refusal('not_found', `No live run "${sourceId}" has been opened.`);
  return live;
}

/** Writes to one live run take turns, whichever servers they reach. */
export async function lockLiveRun(scope: Scope, sourceId: string): Promise<LiveRow> {
  const locked = await scope.db.$executeRaw`
    SELECT 1 FROM "LiveRun" WHERE "projectId" = ${scope.project.id} AND "sourceId" = ${sourceId}
    FOR NO KEY UPDATE`;
  const live = await findLiveRun(scope, sourceId);
  // Another request opened the run between the two queries.
  return locked ? live : lockLiveRun(scope, sourceId);
}

/** Locks the live run, making it first if need be. */
export async function ensureLiveRun(scope: Scope, sourceId: string): Promise<LiveRow> {
  const projectId = scope.project.id;
  await scope.db.$executeRaw`
    INSERT INTO "LiveRun" ("projectId", "sourceId", "constraintsRevision")
    VALUES (${projectId}, ${sourceId}, ${constraintsRevisionSql(projectId)})
    ON CONFLICT DO NOTHING`;
  return lockLiveRun(scope, sourceId);
}

export function updateLiveRun(
  db: Db,
  { id }: LiveRow,
  data: Prisma.LiveRunUncheckedUpdateInput,
): Promise<LiveRow> {
  return db.liveRun.update({ where: { id }, data, include: WITH_RUN, omit: LIVE_LABELS });
}

export async function readLiveSteps(
  db: Db,
  live: LiveRow,
  where: Prisma.LiveStepWhereInput = {},
): Promise<Step[]> {
  const rows = await db.liveStep.findMany({
    where: { liveRunId: live.id, ...where },
    orderBy: { number: 'asc' },
    select: { body: true },
  });
  return rows.map(({ body }) => stepSchema.parse(JSON.parse(body)));
}
