import * as contracts from '@/lib/core/api/evaluations';
import { rankedMethods } from '@/lib/core/evaluation/tables';
import { operation } from '../platform/operation';
import { cursorId } from '../platform/paging';
import { viewEvaluation } from './find-evaluation';

export const listEvaluations = operation(
  contracts.listEvaluations,
  async (ctx, { cursor, limit }) => {
    const skip = cursorId(cursor) ?? 0;
    const rows = await ctx.db.evaluation.findMany({
      where: { projectId: ctx.project.id },
      orderBy: [{ createdAt: 'desc' }, { id: 'asc' }],
      skip,
      take: limit + 1,
    });
    const items = [];
    for (const row of rows.slice(0, limit)) {
      const { report, ...view } = await viewEvaluation(ctx, row);
      const [best] = report ? rankedMethods(report) : [];
      items.push({ ...view, best: best ? { method: best[0], exact: best[1].exact } : null });
    }
    return { items, nextCursor: rows.length > limit ? String(skip + limit) : null };
  },
);
