// Turning an exploratory project into a dual-review one. There is no way back.
import * as contracts from '@/lib/core/api/dual-review';
import { Refusal } from '@/lib/core/errors';
import { reviewsFor } from '@/lib/core/protocol/queue';
import { lockRuns } from '../labels/find-run';
import { settleRuns } from '../labels/settle-runs';
import {
  countHiddenInSamples,
  countRows,
  openLabelsOf,
  projectRunIds,
  RUNS,
} from '../labels/visibility';
import type { ProjectContext } from '../platform/context';
import { json, Prisma } from '../platform/db';
import { defineLargeChange } from '../platform/large-change';
import { operation } from '../platform/operation';
import { lockAlone } from '../platform/project-lock';

const FOR_REVIEW = Prisma.sql`(r.outcome <> 'succeeded' AND r."exclusionReason" IS NULL)`;

async function describeEffect(ctx: ProjectContext): Promise<contracts.DualReviewEffect> {
  const { db, project } = ctx;
  if (!project.exploratory) {
    throw new Refusal('conflict', 'This is a dual-review project already, and will stay one.');
  }
  const wanted = Prisma.sql`r."projectId" = ${project.id} AND ${FOR_REVIEW}`;
  const members = await db.$queryRaw<contracts.DualReviewEffect['members']>`
    SELECT u.name, u.email, m.roles::text[], (SELECT count(*)::int FROM ${RUNS} r WHERE ${wanted}
      AND (r.id IN (SELECT "runId" FROM "Exposure" WHERE "userId" = u.id) OR r.digest IN (
        SELECT digest FROM "SeenRun" WHERE "projectId" = ${project.id} AND "userId" = u.id))) AS seen
    FROM "Member" m JOIN "User" u ON u.id = m."userId"
    WHERE m."projectId" = ${project.id} ORDER BY m."createdAt", u.name`;
  const labelled = Prisma.sql`(SELECT DISTINCT "runId" FROM ${openLabelsOf(ctx)} v)`;
  return {
    runs: await countRows(db, RUNS, wanted),
    reviewers: project.policy.reviewers,
    openLabelled: await countRows(db, labelled),
    members,
  };
}

export const previewDualReview = operation(contracts.previewDualReview, describeEffect);

function exposeSeenRuns({ db, project }: ProjectContext): Promise<number> {
  return db.$executeRaw`
    INSERT INTO "Exposure" ("runId", "userId")
    SELECT r.id, seen."userId" FROM "SeenRun" seen
    JOIN ${RUNS} r ON r."projectId" = seen."projectId" AND r.digest = seen.digest
    WHERE seen."projectId" = ${project.id}
      AND NOT EXISTS (SELECT 1 FROM "Exposure" WHERE "runId" = r.id AND "userId" = seen."userId")
    ON CONFLICT DO NOTHING`;
}

const openForReview = defineLargeChange('dual-review', async ({ db, project }, _input, ids) => {
  const { policy } = project;
  await lockRuns(db, ids);
  const runs = await db.$queryRaw<{ id: number; digest: string; failed: boolean }[]>`
    SELECT r.id, r.digest, r.outcome <> 'succeeded' AS failed FROM ${RUNS} r
    WHERE r.id = ANY(${ids}::int[])`;
  const counts = runs.map((run) =>
    policy.autoQueue && run.failed ? reviewsFor(run.digest, policy) : 0,
  );
  await db.$executeRaw`
    UPDATE "Run" r SET "reviewsWanted" = greatest(r."reviewsWanted", c.wanted), "closedAt" = NULL
    FROM unnest(${runs.map(({ id }) => id)}::int[], ${counts}::int[]) AS c(id, wanted)
    WHERE r.id = c.id`;
  await settleRuns(db, project, ids, { locked: true });
});

export const startDualReview = operation(
  contracts.startDualReview,
  async (ctx, { queue }) => {
    const { db } = ctx;
    const { id } = ctx.project;
    const effect = await describeEffect(ctx);
    // Dual review has no hidden runs, so the sample's would count as skipped.
    if (await countHiddenInSamples(ctx)) {
      throw new Refusal(
        'conflict',
        'A sample is still being labelled. Finish, stop or abandon it first, under Insights, then Shares.',
      );
    }
    // Nearly all of them are written here, while nobody waits.
    await exposeSeenRuns(ctx);
    await lockAlone(ctx);
    // This waits for the reads that are noting what they showed. Any later one is refused.
    const policy = json({ ...ctx.project.policy, autoQueue: queue });
    await db.project.update({ where: { id }, data: { exploratory: false, policy } });
    await exposeSeenRuns(ctx);
    // Exposures now say who saw what, so a run that closed here is not held against anyone else.
    // Its labels are held back until the change reaches it.
    await db.$executeRaw`
      UPDATE "Run" SET "labelsShown" = false WHERE "projectId" = ${id} AND "labelsShown"`;
    await openForReview(ctx, {}, await projectRunIds(ctx, Prisma.sql`TRUE`));
    await ctx.audit({ detail: { runs: queue ? effect.runs : 0 } });
    return effect;
  },
  { lock: 'turn' },
);
