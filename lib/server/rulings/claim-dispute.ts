import * as contracts from '@/lib/core/api/rulings';
import { loadRunLabels } from '../labels/load-run-labels';
import type { ProjectContext } from '../platform/context';
import { operation } from '../platform/operation';
import { formRules } from '../reviews/form-rules';
import { lockRun } from '../runs/find-run';
import { loadRunView } from '../steps/load-run-view';
import { disputeStatusSql, leaseDispute, mayRuleSql, NO_RULING_LEASE } from './may-rule';

async function nextDispute(
  ctx: ProjectContext,
  reason: string | null,
  except: string[],
): Promise<string | undefined> {
  const [next] = await ctx.db.$queryRaw<{ digest: string }[]>`
    SELECT r.digest FROM "Run" r
    WHERE ${mayRuleSql(ctx)} AND ${disputeStatusSql(ctx)} IN ('ready', 'to_confirm')
      AND (${reason}::text IS NULL OR ${reason} = ANY(r."disputeReasons"))
      AND r.digest <> ALL(${except}::text[])
    ORDER BY r.distance DESC, r.id LIMIT 1 FOR NO KEY UPDATE OF r SKIP LOCKED`;
  return next?.digest;
}

export const claimDispute = operation(contracts.claimDispute, async (ctx, input) => {
  await ctx.db.run.updateMany({
    where: { projectId: ctx.project.id, state: 'disputed', rulingLeaseUserId: ctx.userId ?? '' },
    data: NO_RULING_LEASE,
  });
  const digest = input.run ?? (await nextDispute(ctx, input.reason ?? null, input.except));
  if (!digest) return { dispute: null };

  const run = await lockRun(ctx, digest);
  const standing = await leaseDispute(ctx, run);
  await ctx.audit({ runId: run.id });
  const labels = await loadRunLabels(ctx, run);
  const marked = labels.reviews.flatMap((review) => review.answer.steps);
  const around = marked.length ? Math.min(...marked) : undefined;
  const view = await loadRunView(ctx, run, { around });
  return { dispute: { view, form: await formRules(ctx), labels, ...standing } };
});
