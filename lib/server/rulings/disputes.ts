import type { OutputOf } from '@/lib/core/api/routes';
import * as contracts from '@/lib/core/api/rulings';
import { Refusal } from '@/lib/core/errors';
import { lockRun } from '../labels/find-run';
import { loadRunLabels } from '../labels/run-labels';
import { withRunNames } from '../labels/run-names';
import { closedRuns, countRows, disputesFor, reviewedSql } from '../labels/visibility';
import type { ProjectContext } from '../platform/context';
import { Prisma } from '../platform/db';
import { readDraft } from '../platform/drafts';
import { operation } from '../platform/operation';
import { rulingPlace } from '../projects/drafts';
import { formRules } from '../reviews/complete-answer';
import { loadRunView } from '../runs/run-view';
import { countBlindAnnotators } from './curate-run';
import { disputeStatusSql, leaseDispute, leaveDisputes } from './dispute-lease';

type Item = OutputOf<'GET /projects/{project}/disputes'>['items'][number];

function afterSql(cursor: string | undefined): Prisma.Sql {
  if (cursor === undefined) return Prisma.sql`TRUE`;
  const [, distance, id] = /^(\d{1,9})-(\d{1,9})$/.exec(cursor) ?? [];
  if (!id) throw new Refusal('invalid', 'cursor: use a nextCursor as given.');
  return Prisma.sql`(-r.distance, r.id) > (${-Number(distance)}::int, ${Number(id)}::int)`;
}

export const listDisputes = operation(contracts.listDisputes, async (ctx, input) => {
  const { db } = ctx;
  const { reason = null, limit } = input;
  const rows = await db.$queryRaw<(Item & { id: number })[]>`
    SELECT r.id, r.digest AS run, r."sourceId", left(r.task, 300) AS task, r."stepCount",
      r."disputeReasons" AS reasons, r.distance, ${disputeStatusSql(ctx)} AS status
    FROM ${disputesFor(ctx)} r WHERE ${afterSql(input.cursor)}
      AND (${reason}::text IS NULL OR ${reason} = ANY(r."disputeReasons"))
    ORDER BY r.distance DESC, r.id LIMIT ${limit + 1}`;
  const groups = await db.$queryRaw<{ reasons: Item['reasons']; count: number }[]>`
    SELECT r."disputeReasons" AS reasons, count(*)::int FROM ${disputesFor(ctx)} r GROUP BY 1`;
  const ownDispute = Prisma.sql`r.state = 'disputed' AND ${reviewedSql(ctx)}`;

  const byReason: Partial<Record<Item['reasons'][number], number>> = {};
  for (const { reasons, count } of groups) {
    for (const each of reasons) byReason[each] = (byReason[each] ?? 0) + count;
  }
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return {
    items: await withRunNames(ctx, rows.slice(0, limit), 'run'),
    nextCursor: last ? `${last.distance}-${last.id}` : null,
    total: groups.reduce((sum, group) => sum + group.count, 0),
    byReason,
    ownRuns: ctx.project.policy.consensus ? 0 : await countRows(db, closedRuns(ctx), ownDispute),
  };
});

async function nextDispute(
  ctx: ProjectContext,
  reason: string | null,
  except: string[],
): Promise<string | undefined> {
  const [next] = await ctx.db.$queryRaw<{ digest: string }[]>`
    SELECT r.digest FROM ${disputesFor(ctx)} r
    WHERE ${disputeStatusSql(ctx)} IN ('ready', 'to_confirm')
      AND (${reason}::text IS NULL OR ${reason} = ANY(r."disputeReasons"))
      AND r.digest <> ALL(${except}::text[])
    ORDER BY r.distance DESC, r.id LIMIT 1 FOR NO KEY UPDATE OF r SKIP LOCKED`;
  return next?.digest;
}

export const claimDispute = operation(contracts.claimDispute, async (ctx, input) => {
  await leaveDisputes(ctx, input.tab);
  const digest = input.run ?? (await nextDispute(ctx, input.reason ?? null, input.except));
  if (!digest) return { dispute: null };

  const run = await lockRun(ctx, digest);
  const dispute = await leaseDispute(ctx, run, input.tab);
  await ctx.audit({ runId: run.id });
  const labels = await loadRunLabels(ctx, dispute);
  const marked = labels.reviews.flatMap((review) => review.answer.steps);
  const around = input.around ?? (marked.length ? Math.min(...marked) : undefined);
  const view = await loadRunView(ctx, run, { around });
  const place = rulingPlace(run);
  const stored = await readDraft(ctx, place);
  // A run that comes back after a ruling is judged afresh.
  const draft = stored.submitted ? { ...stored, draft: place.start } : stored;
  const { reviewed: byConsensus, unconfirmed } = dispute;
  const form = await formRules(ctx);
  const blindAnnotators = await countBlindAnnotators(ctx, dispute);
  return { dispute: { view, form, labels, draft, byConsensus, unconfirmed, blindAnnotators } };
});

export const holdDispute = operation(contracts.holdDispute, async (ctx, input) => {
  const run = await lockRun(ctx, input.run);
  if (input.held) await leaseDispute(ctx, run, input.tab);
  else await leaveDisputes(ctx, input.tab, run.id);
  await ctx.audit({ runId: run.id, detail: { held: input.held } });
  return { ok: true as const };
});
