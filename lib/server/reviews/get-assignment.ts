import * as contracts from '@/lib/core/api/reviews';
import { requireUser } from '../platform/context';
import { operation } from '../platform/operation';
import { findRun } from '../runs/find-run';
import { assignmentView } from './assignment-view';

export const getAssignment = operation(contracts.getAssignment, async (ctx, { run, around }) => {
  const held = await ctx.db.assignment.findFirst({
    where: {
      projectId: ctx.project.id,
      userId: requireUser(ctx).id,
      ...(run ? { runId: (await findRun(ctx, run)).id } : { state: 'active' }),
    },
    orderBy: { id: 'asc' },
    include: { run: true },
  });
  return { assignment: held && (await assignmentView(ctx, held, held.run, around)) };
});
