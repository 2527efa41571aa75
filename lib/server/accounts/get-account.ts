import * as contracts from '@/lib/core/api/accounts';
import { requireUser } from '../platform/context';
import { operation } from '../platform/operation';

export const getAccount = operation(contracts.getAccount, async (ctx) => requireUser(ctx));

export const getSignInMethods = operation(contracts.getSignInMethods, async (ctx) => {
  const user = await ctx.db.user.findUniqueOrThrow({ where: { id: requireUser(ctx).id } });
  return { password: user.passwordHash !== null, singleSignOn: user.oidcSubject !== null };
});
