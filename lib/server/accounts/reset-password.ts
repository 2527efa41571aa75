import * as contracts from '@/lib/core/api/accounts';
import { accountLimit } from '../platform/auth/check-credentials';
import type { Db, Row } from '../platform/db';
import { operation } from '../platform/operation';
import { findLink, spendLink, spent } from './links';
import { mayStillReset } from './may-reset';
import { replacePassword, revokeAllTokens } from './replace-password';

async function findReset(db: Db, token: string): Promise<{ link: Row.AccessLink; user: Row.User }> {
  const link = await findLink(db, token, ['reset']);
  const user = await db.user.findUniqueOrThrow({ where: { id: link.userId ?? '' } });
  if (!(await mayStillReset(db, link, user))) throw spent();
  return { link, user };
}

export const getReset = operation(
  contracts.getReset,
  async ({ db }, { token }) => (await findReset(db, token)).user,
);

export const resetPassword = operation(contracts.resetPassword, async (ctx, input) => {
  const { db } = ctx;
  const { link, user } = await findReset(db, input.token);
  await spendLink(db, link.id);
  await replacePassword(db, user.id, input.password);
  await revokeAllTokens(db, user.id);
  await db.rateLimit.deleteMany({ where: { key: accountLimit(user.email).key } });
  await ctx.audit({ projectId: link.projectId, userId: user.id });
  return { ok: true as const };
});
