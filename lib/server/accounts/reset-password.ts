import * as contracts from '@/lib/core/api/accounts';
import { accountLimit } from '../platform/auth/check-credentials';
import type { Db, Row } from '../platform/db';
import { operation } from '../platform/operation';
import { findLink, spendLink } from './links';
import { replacePassword, revokeAllTokens } from './replace-password';

async function findReset(db: Db, token: string): Promise<{ id: string; user: Row.User }> {
  const { id, userId } = await findLink(db, token, ['reset']);
  return { id, user: await db.user.findUniqueOrThrow({ where: { id: userId ?? '' } }) };
}

export const getReset = operation(
  contracts.getReset,
  async ({ db }, { token }) => (await findReset(db, token)).user,
);

export const resetPassword = operation(contracts.resetPassword, async (ctx, input) => {
  const { db } = ctx;
  const { id, user } = await findReset(db, input.token);
  await spendLink(db, id);
  await replacePassword(db, user.id, input.password);
  await revokeAllTokens(db, user.id);
  await db.rateLimit.deleteMany({ where: { key: accountLimit(user.email).key } });
  await ctx.audit({ userId: user.id });
  return { ok: true as const };
});
