import * as contracts from '@/lib/core/api/tokens';
import { requireUser } from '../platform/context';
import { operation } from '../platform/operation';

export const listTokens = operation(contracts.listTokens, async (ctx) => {
  const tokens = await ctx.db.apiToken.findMany({
    where: { userId: requireUser(ctx).id, revokedAt: null },
    include: { project: { select: { slug: true } } },
    orderBy: { createdAt: 'desc' },
  });
  return {
    items: tokens.map((token) => ({
      ...token,
      project: token.project?.slug ?? null,
      createdAt: token.createdAt.toISOString(),
      lastUsedAt: token.lastUsedAt?.toISOString() ?? null,
    })),
  };
});
