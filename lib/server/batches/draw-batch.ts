import * as contracts from '@/lib/core/api/batches';
import { dequeueRuns } from '@/lib/core/api/run-table';
import { updatePolicy } from '@/lib/core/api/projects';
import { Refusal } from '@/lib/core/errors';
import { auditEachRun } from '../audit/audit-each-run';
import { settleRuns } from '../labels/settle-runs';
import { runsWhere } from '../labels/visibility';
import type { ProjectContext } from '../platform/context';
import { json, Prisma } from '../platform/db';
import { operation } from '../platform/operation';
import { lockProject } from '../projects/lock-project';
import { mayAskSql } from '../run-table/change-runs';
import { lockRuns } from '../runs/lock-runs';
import { othersQueued, planBatch, recipeFor, UNSTARTED } from './plan-batch';

async function queueOnlyBatches(ctx: ProjectContext, candidates: number[]): Promise<void> {
  const { db, project } = ctx;
  // Asked again now that they are locked, since one may just have been claimed.
  const ids = [...(await runsWhere(db, candidates, UNSTARTED))];
  await db.$executeRaw`UPDATE "Run" SET "reviewsWanted" = 0 WHERE id = ANY(${ids}::int[])`;
  await settleRuns(db, project, ids);
  await auditEachRun(ctx, ids, dequeueRuns.id);
  if (!project.policy.autoQueue) return;
  const policy = json({ ...project.policy, autoQueue: false });
  await db.project.update({ where: { id: project.id }, data: { policy } });
  await ctx.audit({ action: updatePolicy.id, detail: { autoQueue: false } });
}

export const drawBatch = operation(contracts.drawBatch, async (given, input) => {
  const { name, onlyBatches, ...design } = input;
  const ctx = { ...given, project: await lockProject(given.db, given.project.id) };
  const { db, project } = ctx;
  if (await db.batch.count({ where: { projectId: project.id, name } })) {
    throw new Refusal('conflict', `This project already has a batch named "${name}".`);
  }
  const plan = await planBatch(ctx, design);
  const { recipe, runs } = plan;
  if (runs.length === 0) {
    throw new Refusal('conflict', 'No run that matches is free to be drawn into a batch.');
  }

  const ids = runs.map(({ key }) => key);
  const others = onlyBatches ? await othersQueued(ctx, plan) : [];
  await lockRuns(db, [...ids, ...others]);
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
});
