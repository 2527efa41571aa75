import * as contracts from '@/lib/core/api/releases';
import { Refusal } from '@/lib/core/errors';
import { operation } from '../platform/operation';
import { CHOSEN } from './stored-masks';

export const removeMask = operation(contracts.removeMask, async (ctx, input) => {
  const projectId = ctx.project.id;
  const mask = await ctx.db.mask.findFirst({ where: { id: input.mask, projectId, ...CHOSEN } });
  if (!mask) throw new Refusal('not_found', `This project has no mask ${input.mask}.`);
  const { id, origin, kind } = mask;
  const found = origin === 'kind' ? [{ origin: 'found', kind }] : [];
  await ctx.db.mask.deleteMany({ where: { projectId, OR: [{ id }, ...found] } });
  // Not its key, against which a guess at the value could be checked.
  await ctx.audit({ detail: { mask: id, origin, kind } });
  return { ok: true as const };
});
