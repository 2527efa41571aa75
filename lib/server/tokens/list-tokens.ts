import * as contracts from '@/lib/core/api/tokens';
import { can } from '@/lib/core/protocol/permissions';
import { requireUser } from '../platform/context';
import type { Row } from '../platform/db';
import { operation } from '../platform/operation';

function listed(token: Row.ApiToken): contracts.ListedToken {
  const { id, name, createdAt, lastUsedAt } = token;
  return {
    id,
    name,
    createdAt: createdAt.toISOString(),
    lastUsedAt: lastUsedAt?.toISOString() ?? null,
  };
}

export const listTokens = operation(contracts.listTokens, async (ctx) => {
  const tokens = await ctx.db.apiToken.findMany({
    where: { userId: requireUser(ctx).id, revokedAt: null },
    include: { project: { select: { slug: true } } },
    orderBy: { createdAt: 'desc' },
  });
  return {
    items: tokens.map((token) => ({ ...listed(token), project: token.project?.slug ?? null })),
  };
});

export const listProjectTokens = operation(contracts.listProjectTokens, async ({ db, project }) => {
  const projectId = project.id;
  const tokens = await db.apiToken.findMany({
    where: { projectId, revokedAt: null },
    include: { user: { select: { name: true, members: { where: { projectId } } } } },
    orderBy: { createdAt: 'desc' },
  });
  return {
    items: tokens.map((token) => ({
      ...listed(token),
      madeBy: token.user.name,
      working: can(token.user.members[0]?.roles ?? [], 'ingest'),
    })),
  };
});
