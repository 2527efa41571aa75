import * as contracts from '@/lib/core/api/projects';
import { Refusal } from '@/lib/core/errors';
import { oldAndNew } from '../platform/audit';
import { requireUser } from '../platform/context';
import { operation } from '../platform/operation';
import { mayCreateProjects } from './create-project';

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

export const getProject = operation(contracts.getProject, async ({ project, roles }) => ({
  ...project,
  archived: project.archivedAt !== null,
  roles,
}));

export const updateProject = operation(
  contracts.updateProject,
  async (ctx, { name, archived }) => {
    const { id, archivedAt } = ctx.project;
    const archive = archived ?? archivedAt !== null;
    await ctx.db.project.update({
      where: { id },
      data: { name, archivedAt: archive ? (archivedAt ?? new Date()) : null },
    });
    const before = { name: ctx.project.name, archived: archivedAt !== null };
    await ctx.audit({ detail: oldAndNew(before, { name, archived }) });
    return { ok: true as const };
  },
  { lock: 'alone' },
);

export const deleteProject = operation(
  contracts.deleteProject,
  async (ctx, input) => {
    const { id, name, slug } = ctx.project;
    if (input.name !== name)
      throw new Refusal('invalid', `Type the project's name exactly: ${name}`);
    if (await ctx.db.job.count({ where: { projectId: id, status: 'running' } })) {
      throw new Refusal('conflict', 'A job is running in this project. Cancel it or wait for it.');
    }
    await ctx.db.project.delete({ where: { id } });
    // The project's own log goes with it; this entry belongs to the installation.
    await ctx.audit({ projectId: null, detail: { project: slug } });
    return { ok: true as const };
  },
  { lock: 'alone' },
);
