import * as contracts from '@/lib/core/api/projects';
import { oldAndNew } from '../platform/audit';
import { operation } from '../platform/operation';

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
