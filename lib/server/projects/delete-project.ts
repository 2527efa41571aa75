import * as contracts from '@/lib/core/api/projects';
import { Refusal } from '@/lib/core/errors';
import { operation } from '../platform/operation';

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
