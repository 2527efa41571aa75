import type { z } from 'zod';
import * as contracts from '@/lib/core/api/replays';
import { Prisma } from '../platform/db';
import { operation } from '../platform/operation';
import { replayableSql } from './replayable';

type Item = z.infer<typeof contracts.listReplays.output>['items'][number];

export const listReplays = operation(contracts.listReplays, async (ctx, input) => {
  // Reruns of a correction that has since been replaced are kept, but say nothing of this one.
  const replays = Prisma.sql`
    SELECT r.digest AS run, r."sourceId", left(r.task, 200) AS task, r."finalStep" AS step,
      count(o.attempt)::int AS reruns, (count(*) FILTER (WHERE o.succeeded))::int AS succeeded,
      CASE WHEN count(o.attempt) = 0 THEN 'untried'
        WHEN 2 * count(*) FILTER (WHERE o.succeeded) > count(o.attempt) THEN 'confirmed'
        ELSE 'unconfirmed' END AS status
    FROM "Run" r
    LEFT JOIN "Rerun" o ON o."runId" = r.id AND o.correction = r."finalLabel" -> 'correction'
    WHERE ${replayableSql(ctx)} GROUP BY r.id`;
  const counts = await ctx.db.$queryRaw<{ status: contracts.ReplayStatus; runs: number }[]>`
    SELECT status, count(*)::int AS runs FROM (${replays}) replay GROUP BY status`;
  const rows = await ctx.db.$queryRaw<Item[]>`
    SELECT * FROM (${replays}) replay
    WHERE run > ${input.cursor ?? ''} AND status = coalesce(${input.status ?? null}::text, status)
    ORDER BY run LIMIT ${input.limit + 1}`;

  const totals = { confirmed: 0, unconfirmed: 0, untried: 0 };
  for (const { status, runs } of counts) totals[status] = runs;
  const items = rows.slice(0, input.limit);
  return {
    items,
    totals,
    nextCursor: rows.length > input.limit ? (items.at(-1)?.run ?? null) : null,
  };
});
