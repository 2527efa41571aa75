import * as contracts from '@/lib/core/api/tokens';
import { Refusal } from '@/lib/core/errors';
import { requireUser } from '../platform/context';
import { operation } from '../platform/operation';

export const revokeToken = operation(contracts.revokeToken, async (ctx, { id }) => {
  const [token] = await ctx.db.apiToken.updateManyAndReturn({
    where: { id, userId: requireUser(ctx).id },
    data: { revokedAt: new Date() },
  });
  if (!token) throw new Refusal('not_found', 'You have no such token.');
  await ctx.audit({ projectId: token.projectId, detail: { name: token.name } });
  return { ok: true as const };
});

export const revokeProjectToken = operation(contracts.revokeProjectToken, async (ctx, { id }) => {
  const token = await ctx.db.apiToken.findFirst({
    where: { id, projectId: ctx.project.id },
    include: { user: { select: { name: true } } },
  });
  if (!token) throw new Refusal('not_found', 'This project has no such token.');
  await ctx.db.apiToken.updateMany({
    where: { id, revokedAt: null },
    data: { revokedAt: new Date() },
  });
  await ctx.audit({ detail: { name: token.name, madeBy: token.user.name } });
  return { ok: true as const };
});
