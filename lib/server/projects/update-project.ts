import * as contracts from '@/lib/core/api/projects';
import { operation } from '../platform/operation';

export const updateProject = operation(contracts.updateProject, async (ctx, { name, archived }) => {
  const { id, archivedAt } = ctx.project;
  const archive = archived ?? archivedAt !== null;
  await ctx.db.project.update({
    where: { id },
    data: { name, archivedAt: archive ? (archivedAt ?? new Date()) : null },
  });
  await ctx.audit({ detail: { name, archived } });
  return { ok: true as const };
});
