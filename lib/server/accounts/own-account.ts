import * as contracts from '@/lib/core/api/accounts';
import { Refusal } from '@/lib/core/errors';
import { requireSession, requireUser } from '../platform/context';
import type { Db, Row } from '../platform/db';
import { operation } from '../platform/operation';
import { changeIdentity, lockAddress, openInvitations } from './identity';
import { confirmPassword } from './passwords';

const hasProvidersAddress = (user: Row.User) => user.oidcSubject !== null && !user.emailUnproven;

export const getAccount = operation(contracts.getAccount, async (ctx) => requireUser(ctx));

export const getSignInMethods = operation(contracts.getSignInMethods, async (ctx) => {
  const user = await ctx.db.user.findUniqueOrThrow({ where: { id: requireUser(ctx).id } });
  return {
    password: user.passwordHash !== null,
    singleSignOn: user.oidcSubject !== null,
    addressFromProvider: hasProvidersAddress(user),
  };
});

async function requireMayChangeAddress(
  db: Db,
  user: Row.User,
  email: string,
  password: string,
): Promise<void> {
  if (hasProvidersAddress(user)) {
    throw new Refusal(
      'conflict',
      'Your address comes from single sign-on. Change it with your provider, then sign in again.',
    );
  }
  if (user.passwordHash) await confirmPassword(user, password);
  await lockAddress(db, email);
  // Nothing proves that the address is theirs, so it must not bring them someone's invitation.
  const invited = (await openInvitations(db, email)).length > 0;
  if (invited || (await db.user.count({ where: { email } }))) {
    throw new Refusal(
      'conflict',
      'That address has an account or an open invitation. If the invitation is for you, ask the lead to withdraw it and invite your present address.',
    );
  }
}

export const updateAccount = operation(contracts.updateAccount, async (ctx, input) => {
  const user = await ctx.db.user.findUniqueOrThrow({ where: { id: requireSession(ctx).id } });
  const { name, email = user.email } = input;
  if (email === user.email) return changeIdentity(ctx.db, user, { name });
  await requireMayChangeAddress(ctx.db, user, email, input.current);
  return changeIdentity(ctx.db, user, { name, email, emailUnproven: true });
});
