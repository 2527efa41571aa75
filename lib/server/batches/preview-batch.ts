import * as contracts from '@/lib/core/api/batches';
import { countBlindRuns } from '../labels/visibility';
import { operation } from '../platform/operation';
import { othersQueued, planBatch, recipeFor } from './plan-batch';

export const previewBatch = operation(contracts.previewBatch, async (ctx, design) => {
  const plan = await planBatch(ctx, design);
  const blind = (await countBlindRuns(ctx)) > 0;
  return {
    recipe: recipeFor(ctx, plan.recipe),
    controlsShort: plan.controlsShort,
    reviews: (plan.recipe.got ?? []).reduce(
      (sum, { reviewers, runs }) => sum + reviewers * runs,
      0,
    ),
    othersQueued: blind ? null : (await othersQueued(ctx, plan)).length,
    autoQueue: ctx.project.policy.autoQueue,
  };
});
