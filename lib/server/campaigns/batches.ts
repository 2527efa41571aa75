import * as contracts from '@/lib/core/api/batches';
import { updatePolicy } from '@/lib/core/api/projects';
import { dequeueRuns } from '@/lib/core/api/run-table';
import { Refusal } from '@/lib/core/errors';
import { lockRuns } from '../labels/find-run';
import { settleRuns } from '../labels/settle-runs';
import { closedSql, countBlindRuns, projectRunIds, RUNS } from '../labels/visibility';
import type { ProjectContext } from '../platform/context';
import { json, Prisma, type Row } from '../platform/db';
import { defineLargeChange, type ChangeScope } from '../platform/large-change';
import { operation } from '../platform/operation';
import { lockAlone } from '../platform/project-lock';
import { cursorId, toPage } from '../platform/paging';
import { auditEachRun } from '../projects/audit-log';
import { mayAskSql } from './change-runs';
import { othersQueued, planBatch, recipeSeenBy, unstartedRuns, type BatchPlan } from './plan-batch';

export const previewBatch = operation(contracts.previewBatch, async (ctx, design) => {
  const plan = await planBatch(ctx, design);
  const blind = (await countBlindRuns(ctx)) > 0;
  return {
    recipe: recipeSeenBy(ctx, plan.recipe),
    controlsShort: plan.controlsShort,
    reviews: (plan.recipe.got ?? []).reduce(
      (sum, { reviewers, runs }) => sum + reviewers * runs,
      0,
    ),
    othersQueued: blind ? null : (await othersQueued(ctx, plan)).length,
    autoQueue: ctx.project.policy.autoQueue,
  };
});

interface Draw {
  batchId: number;
  name: string;
  runs: BatchPlan['runs'];
  onlyBatches: boolean;
}

async function putInBatch(scope: ChangeScope, { batchId, name, runs }: Draw): Promise<void> {
  const { db, project } = scope;
  const ids = runs.map(({ key }) => key);
  await db.$executeRaw`
    UPDATE "Run" r SET "batchId" = ${batchId},
      purpose = CASE WHEN drawn.control THEN 'control' ELSE r.purpose END,
      "reviewsWanted" = CASE WHEN ${mayAskSql(Prisma.sql`drawn.reviews`)}
        THEN drawn.reviews ELSE r."reviewsWanted" END
    FROM jsonb_to_recordset(${JSON.stringify(runs)}::jsonb)
      AS drawn(key int, control boolean, reviews int)
    WHERE r.id = drawn.key AND r.id = ANY(${ids}::int[])`;
  await settleRuns(db, project, ids, { locked: true });
  await auditEachRun(scope, ids, contracts.drawBatch.id, { name });
}

async function dequeueUnstarted(scope: ChangeScope, among: number[]): Promise<void> {
  const { db, project } = scope;
  const ids = await unstartedRuns(scope, Prisma.sql`r.id = ANY(${among}::int[])`);
  await db.$executeRaw`UPDATE "Run" SET "reviewsWanted" = 0 WHERE id = ANY(${ids}::int[])`;
  await settleRuns(db, project, ids, { locked: true });
  await auditEachRun(scope, ids, dequeueRuns.id);
}

const storeDraw = defineLargeChange('batch', async (scope, draw: Draw, ids) => {
  await lockRuns(scope.db, ids);
  const here = new Set(ids);
  await putInBatch(scope, { ...draw, runs: draw.runs.filter(({ key }) => here.has(key)) });
  if (draw.onlyBatches) await dequeueUnstarted(scope, ids);
});

async function stopAutoQueue(ctx: ProjectContext): Promise<void> {
  const { db, project } = ctx;
  await lockAlone(ctx);
  const policy = json({ ...project.policy, autoQueue: false });
  await db.project.update({ where: { id: project.id }, data: { policy } });
  await ctx.audit({
    action: updatePolicy.id,
    detail: { autoQueue: false, was: { autoQueue: true } },
  });
}

export const drawBatch = operation(
  contracts.drawBatch,
  async (ctx, input) => {
    const { name, onlyBatches, ...design } = input;
    const { db, project } = ctx;
    if (await db.batch.count({ where: { projectId: project.id, name } })) {
      throw new Refusal('conflict', `This project already has a batch named "${name}".`);
    }
    const plan = await planBatch(ctx, design, { forReal: true });
    const { recipe, runs } = plan;
    if (runs.length === 0) {
      throw new Refusal('conflict', 'No run that matches is free to be drawn into a batch.');
    }

    const batch = await db.batch.create({
      data: {
        ...{ projectId: project.id, name, recipe: json(recipe) },
        tolerance: recipe.tolerance,
        hideOutcome: recipe.controls > 0,
      },
    });
    await ctx.audit({ detail: { name, runs: runs.length, seed: recipe.seed, onlyBatches } });
    if (onlyBatches && project.policy.autoQueue) await stopAutoQueue(ctx);
    const queued = onlyBatches ? await projectRunIds(ctx, Prisma.sql`r."reviewsWanted" > 0`) : [];
    const ids = [...runs.map(({ key }) => key), ...queued];
    await storeDraw(ctx, { batchId: batch.id, name, runs, onlyBatches }, ids);
    return { name, recipe: recipeSeenBy(ctx, recipe) };
  },
  { lock: 'turn' },
);

export const listBatches = operation(contracts.listBatches, async (ctx, { cursor, limit }) => {
  const rows = await ctx.db.$queryRaw<(Row.Batch & { runs: number; reviewed: number })[]>`
    SELECT b.*, count(r.id)::int AS runs,
      count(r.id) FILTER (WHERE ${closedSql(ctx)})::int AS reviewed
    FROM "Batch" b LEFT JOIN ${RUNS} r ON r."batchId" = b.id
    WHERE b."projectId" = ${ctx.project.id} AND b.id < ${cursorId(cursor) ?? 2 ** 31 - 1}
    GROUP BY b.id ORDER BY b.id DESC LIMIT ${limit + 1}`;
  return toPage(rows, limit, (row) => {
    const recipe = contracts.recipeSchema.safeParse(row.recipe).data;
    return {
      ...row,
      createdAt: row.createdAt.toISOString(),
      recipe: recipe ? recipeSeenBy(ctx, recipe) : null,
    };
  });
});
