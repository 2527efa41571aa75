import * as contracts from '@/lib/core/api/batches';
import { dequeueRuns } from '@/lib/core/api/run-table';
import { updatePolicy } from '@/lib/core/api/projects';
import { Refusal } from '@/lib/core/errors';
import { auditEachRun } from '../audit/audit-each-run';
import { settleRuns } from '../labels/settle-runs';
import type { ProjectContext } from '../platform/context';
import { json, Prisma } from '../platform/db';
import { operation } from '../platform/operation';
import { mayAskSql } from '../run-table/change-runs';
import { othersQueued, planBatch, recipeFor } from './plan-batch';

async function queueOnlyBatches(ctx: ProjectContext, ids: number[]): Promise<void> {
  const { db, project } = ctx;
  await db.$executeRaw`UPDATE "Run" SET "reviewsWanted" = 0 WHERE id = ANY(${ids}::int[])`;
  await settleRuns(db, project, ids);
  await auditEachRun(ctx, ids, dequeueRuns.id);
  if (!project.policy.autoQueue) return;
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

    const ids = runs.map(({ key }) => key);
    const others = onlyBatches ? await othersQueued(ctx, plan) : [];
    const batch = await db.batch.create({
      data: {
        ...{ projectId: project.id, name, recipe: json(recipe) },
        tolerance: recipe.tolerance,
        hideOutcome: recipe.controls > 0,
      },
    });
    await db.$executeRaw`
    UPDATE "Run" r SET "batchId" = ${batch.id},
      purpose = CASE WHEN drawn.control THEN 'control' ELSE r.purpose END,
      "reviewsWanted" = CASE WHEN ${mayAskSql(Prisma.sql`drawn.reviews`)}
        THEN drawn.reviews ELSE r."reviewsWanted" END
    FROM jsonb_to_recordset(${JSON.stringify(runs)}::jsonb)
      AS drawn(key int, control boolean, reviews int)
    WHERE r.id = drawn.key`;
    await settleRuns(db, project, ids);
    await auditEachRun(ctx, ids, contracts.drawBatch.id, { name });
    await ctx.audit({ detail: { name, runs: ids.length, seed: recipe.seed, onlyBatches } });
    if (onlyBatches) await queueOnlyBatches(ctx, others);
    return { name, recipe: recipeFor(ctx, recipe) };
  },
  { lock: 'alone' },
);
