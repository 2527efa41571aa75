import * as contracts from '@/lib/core/api/unseen-text';
import { operation } from '../platform/operation';
import { unseenLabelsSql } from './unseen-sql';

export const listUnseenText = operation(contracts.listUnseenText, async (ctx) => {
  const items = await ctx.db.$queryRaw<(contracts.UnseenText & { total: number })[]>`
    SELECT l.kind, l.id, r.digest AS run, r."sourceId", l.answer->>'verdict' AS verdict,
      l.answer->'steps' AS steps, l.answer->>'reason' AS reason,
      coalesce(r."finalLabel"->'reason' = l.answer->'reason', FALSE) AS "inFinalLabel",
      (SELECT v.answer->'steps' FROM "Review" v
        WHERE l.kind = 'ruling' AND v."runId" = r.id AND v.answer->'reason' = l.answer->'reason'
        ORDER BY v.id LIMIT 1) AS "writtenForSteps",
      count(*) OVER ()::int AS total
    ${unseenLabelsSql(ctx)}
    ORDER BY "inFinalLabel" DESC, r.id, l.kind, l.id LIMIT ${contracts.UNSEEN_LISTED}`;
  return { items, total: items[0]?.total ?? 0 };
});
