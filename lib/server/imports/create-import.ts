import * as contracts from '@/lib/core/api/imports';
import { operation } from '../platform/operation';

export const createImport = operation(contracts.createImport, async (ctx) => {
  const { id } = await ctx.db.import.create({
    data: { projectId: ctx.project.id, userId: ctx.userId },
  });
  await ctx.audit({ detail: { import: id } });
  return { id };
});
