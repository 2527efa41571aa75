// Connecting a provider lets a new identity into an account, so it takes the account's password.
import { decode, encode } from 'next-auth/jwt';
import * as contracts from '@/lib/core/api/accounts';
import { Refusal } from '@/lib/core/errors';
import { SSO_PROOF } from '@/lib/core/single-sign-on';
import { requireSession } from '../platform/context';
import { serverSecret } from '../platform/data-folder';
import type { Row } from '../platform/db';
import { operation } from '../platform/operation';
import { confirmPassword } from './passwords';

/** With a salt of its own, a ticket is no sign-in cookie, and a sign-in cookie no ticket. */
const key = async () => ({ secret: await serverSecret(), salt: 'connect single sign-on' });

export const startSingleSignOn = operation(contracts.startSingleSignOn, async (ctx, input) => {
  const user = await ctx.db.user.findUniqueOrThrow({ where: { id: requireSession(ctx).id } });
  if (user.oidcSubject) throw new Refusal('conflict', 'Your account uses single sign-on already.');
  if (user.passwordHash) await confirmPassword(user, input.current);
  const token = { sub: user.id, sessionVersion: user.sessionVersion };
  return { ticket: await encode({ ...(await key()), token, maxAge: SSO_PROOF.seconds }) };
});

export async function isTicketOf(user: Row.User, ticket: string): Promise<boolean> {
  const claims = await decode({ ...(await key()), token: ticket }).catch(() => null);
  return claims?.sub === user.id && claims.sessionVersion === user.sessionVersion;
}
