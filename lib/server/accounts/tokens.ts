import * as contracts from '@/lib/core/api/tokens';
import { Refusal } from '@/lib/core/errors';
import { can } from '@/lib/core/protocol/permissions';
import { newToken } from '../platform/auth/credentials';
import { requireSession, requireUser, type Context } from '../platform/context';
import type { Db, Prisma, Row } from '../platform/db';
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

export async function revokeTokens(db: Db, which: Prisma.ApiTokenWhereInput): Promise<void> {
  const where = { ...which, revokedAt: null };
  await db.apiToken.updateMany({ where, data: { revokedAt: new Date() } });
}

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
  await revokeTokens(ctx.db, { id });
  await ctx.audit({ detail: { name: token.name, madeBy: token.user.name } });
  return { ok: true as const };
});
