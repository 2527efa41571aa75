import * as contracts from '@/lib/core/api/evaluations';
import type { OutputOf } from '@/lib/core/api/routes';
import { closedSql } from '../labels/visibility';
import { operation } from '../platform/operation';
import { cursorId } from '../platform/paging';
import { findEvaluation } from './find-evaluation';

type Miss = OutputOf<typeof contracts.listMisses.route>['items'][number];

export const listMisses = operation(contracts.listMisses, async (ctx, input) => {
  const { id } = await findEvaluation(ctx, input.evaluation);
  const { method, agreed, limit } = input;
  const skip = cursorId(input.cursor) ?? 0;
  const rows = await ctx.db.$queryRaw<Miss[]>`
    SELECT p.method, p.step, p.confidence, p."labelledStep", r.digest AS run, r."sourceId",
      left(r.task, 200) AS task, r."stepCount", r.state = 'agreed' AS agreed
    FROM "Prediction" p JOIN "Run" r ON r.id = p."runId"
    WHERE p."evaluationId" = ${id} AND p.method = ${method} AND ${closedSql(ctx)}
      AND p."labelledStep" IS NOT NULL AND p.step IS DISTINCT FROM p."labelledStep"
      AND (NOT ${agreed} OR r.state = 'agreed')
    ORDER BY p.confidence DESC NULLS LAST, r.id OFFSET ${skip} LIMIT ${limit + 1}`;
  return {
    items: rows.slice(0, limit),
    nextCursor: rows.length > limit ? String(skip + limit) : null,
  };
});
