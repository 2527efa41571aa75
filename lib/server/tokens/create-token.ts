import * as contracts from '@/lib/core/api/tokens';
import { newToken } from '../platform/auth/token';
import { requireSession, type Context } from '../platform/context';
import { operation } from '../platform/operation';

async function issue(
  ctx: Context,
  name: string,
  projectId?: number,
): Promise<{ id: string; token: string }> {
  const { token, tokenHash } = newToken('fl_');
  const userId = requireSession(ctx).id;
  const { id } = await ctx.db.apiToken.create({ data: { name, tokenHash, userId, projectId } });
  await ctx.audit({ detail: { name } });
  return { id, token };
}

export const createToken = operation(contracts.createToken, (ctx, { name }) => issue(ctx, name));

export const createProjectToken = operation(contracts.createProjectToken, (ctx, { name }) =>
  issue(ctx, name, ctx.project.id),
);
