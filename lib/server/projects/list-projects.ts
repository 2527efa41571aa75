import * as contracts from '@/lib/core/api/projects';
import { requireUser } from '../platform/context';
import { operation } from '../platform/operation';
import { mayCreateProjects } from './may-create';

export const listProjects = operation(contracts.listProjects, async (ctx) => {
  const members = await ctx.db.member.findMany({
    where: { userId: requireUser(ctx).id },
    include: { project: { include: { _count: { select: { runs: true } } } } },
    orderBy: { projectId: 'desc' },
  });
  return {
    items: members.map(({ project, roles }) => ({
      ...project,
      archived: project.archivedAt !== null,
      roles,
      runs: project._count.runs,
    })),
    mayCreate: await mayCreateProjects(ctx),
  };
});
