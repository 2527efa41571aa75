import { Refusal } from '@/lib/core/errors';
import { plural } from '@/lib/core/format';
import type { ProjectContext } from '../platform/context';
import { Prisma } from '../platform/db';
import { holdProject } from '../platform/project-lock';
import { lockRuns } from './find-run';
import { settleRuns } from './settle-runs';
import { OTHER_READINGS } from './superseded';
import { blindSql, inHiddenSampleSql, RUNS, runsWhere } from './visibility';

interface Opening {
  runIds: number[];
  /** What is being opened, as the subject of a sentence: "This release". */
  what: string;
  /** The caller has seen the warning. */
  confirmed: boolean;
}

/** No warning gets past a hidden sample: it would no longer be blind. */
export async function refuseHiddenSample(ctx: ProjectContext, runIds: number[]): Promise<void> {
  if (!ctx.project.exploratory) return;
  const { size } = await runsWhere(ctx.db, runIds, inHiddenSampleSql(ctx));
  if (size === 0) return;
  throw new Refusal(
    'conflict',
    `This would show what was said of ${plural(size, 'run')} in a sample that is being checked. ` +
      'Finish or abandon the sample first, under Insights, then Shares.',
  );
}

/**
 * Keeps the caller from claiming or submitting these runs meanwhile. It holds up nobody else on the
 * runs that they were never assigned, which may be the whole project.
 */
async function holdOwnWork({ db, project, userId }: ProjectContext, ids: number[]): Promise<void> {
  if (ids.length === 0) return;
  // Each of their claims takes this lock.
  await db.$executeRaw`
    SELECT 1 FROM "Member" WHERE "projectId" = ${project.id} AND "userId" = ${userId}
    FOR NO KEY UPDATE`;
  const assigned = Prisma.sql`r.id IN (SELECT "runId" FROM "Assignment"
    WHERE "projectId" = ${project.id} AND "userId" = ${userId})`;
  await lockRuns(db, [...(await runsWhere(db, ids, assigned))]);
}

/**
 * Call before handing over runs' labels, or a file that holds them. It warns a blind caller first,
 * records who saw what, and ends their eligibility for those runs. Needs a transaction.
 */
export async function unblind(ctx: ProjectContext, opening: Opening): Promise<void> {
  const { db, userId } = ctx;
  const { what } = opening;
  const readings = await db.$queryRaw<{ other: number }[]>`
    SELECT other FROM ${OTHER_READINGS} link WHERE "runId" = ANY(${opening.runIds}::int[])`;
  const runIds = [...new Set([...opening.runIds, ...readings.map(({ other }) => other)])];
  await refuseHiddenSample(ctx, runIds);
  if (userId !== null) {
    // A download is a read, so its operation has not taken the project's lock.
    const project = await holdProject(db, ctx.project);
    const blind = [...(await runsWhere(db, runIds, blindSql(ctx)))];
    if (blind.length && !opening.confirmed) {
      throw new Refusal(
        'would_unblind',
        `${what} may show labels on ${plural(blind.length, 'run')} that you could still review. ` +
          'If you go on, that is recorded, and you can no longer review or revise them.',
        { runs: blind.length },
      );
    }
    await holdOwnWork(ctx, blind);
    await db.$executeRaw`
      INSERT INTO "Exposure" ("runId", "userId")
      SELECT id, ${userId} FROM ${RUNS} r WHERE id = ANY(${runIds}::int[]) ON CONFLICT DO NOTHING`;
    await db.$executeRaw`
      UPDATE "Review" SET "lockedAt" = now()
      WHERE "userId" = ${userId} AND "runId" = ANY(${blind}::int[]) AND "lockedAt" IS NULL`;
    const ended = await db.$queryRaw<{ runId: number }[]>`
      UPDATE "Assignment" SET state = 'skipped'
      WHERE "userId" = ${userId} AND "runId" = ANY(${blind}::int[]) AND state = 'active'
      RETURNING "runId"`;
    await settleRuns(
      db,
      project,
      ended.map((lease) => lease.runId),
    );
  }
  await ctx.audit({
    action: 'labels.open',
    runId: opening.runIds.length === 1 ? runIds[0] : undefined,
    detail: { what, runs: runIds.length },
  });
}
