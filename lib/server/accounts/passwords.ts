import * as contracts from '@/lib/core/api/accounts';
import { Refusal } from '@/lib/core/errors';
import { storableText } from '@/lib/core/trace/text';
import { writeAudit } from '../platform/audit';
import { hashPassword, hashToken, verifyPassword } from '../platform/auth/credentials';
import { requireSession } from '../platform/context';
import { db, transaction, type Db, type Row } from '../platform/db';
import { operation } from '../platform/operation';
import { countUse, uncountUse, type Limit } from '../platform/rate-limit';
import { findLink, issueLink, linkIsClosed, markLinkUsed } from './links';
import { revokeTokens } from './tokens';

const WINDOW = { seconds: 15 * 60, what: 'failed sign-ins' };

function accountLimit(email: string): Limit {
  return { ...WINDOW, key: `sign-in:account:${hashToken(email)}`, most: 10 };
}

/** The account that these credentials open, or null. Throws once too many have failed. */
export async function checkCredentials(
  email: string,
  password: string,
  clientAddress: string,
): Promise<Row.User | null> {
  const address = storableText(email).trim().toLowerCase();
  // Counted first and taken back on success, so that many guesses at once cannot pass the limit.
  const limits = [
    { ...WINDOW, key: `sign-in:client:${hashToken(clientAddress)}`, most: 300 },
    accountLimit(address),
  ];
  for (const limit of limits) await countUse(limit);

  const user = await db().user.findUnique({ where: { email: address } });
  if (!(await verifyPassword(password, user?.passwordHash ?? null))) return null;
  for (const limit of limits) await uncountUse(limit);
  return user;
}

/** For changes that would let someone at an unattended browser keep the account. */
export async function confirmPassword(user: Row.User, given: string): Promise<void> {
  // Counted outside the transaction, which a wrong guess rolls back.
  await countUse(accountLimit(user.email));
  if (!(await verifyPassword(given, user.passwordHash))) {
    throw new Refusal('invalid', 'That is not your current password.');
  }
  await uncountUse(accountLimit(user.email));
}

/** Sets or removes a password, and ends every sign-in and reset link made before. */
export async function replacePassword(
  db: Db,
  userId: string,
  password: string | null,
): Promise<void> {
  const passwordHash = password === null ? null : await hashPassword(password);
  await db.user.update({
    where: { id: userId },
    data: { passwordHash, sessionVersion: { increment: 1 } },
  });
  await db.accessLink.deleteMany({ where: { kind: 'reset', userId, usedAt: null } });
}

/** Why this lead may not set this account's password, or null if they may. */
async function whyCannotReset(db: Db, leadId: string, user: Row.User): Promise<string | null> {
  // Its owner signs in through the provider, and would never notice that someone had set a password.
  if (user.oidcSubject) return 'This account uses single sign-on.';

  // Whoever holds the link holds the account, and with it every project that the account is in.
  const otherProjects = await db.member.count({
    where: {
      userId: user.id,
      project: { members: { none: { userId: leadId, roles: { has: 'lead' } } } },
    },
  });
  if (otherProjects === 0 && !user.isOperator) return null;
  return 'This account reaches beyond the projects that you lead.';
}

export async function requireMayReset(db: Db, leadId: string, user: Row.User): Promise<void> {
  const reason = await whyCannotReset(db, leadId, user);
  if (!reason) return;
  throw new Refusal(
    'conflict',
    `${reason} Ask the operator to run: faultline recover --email ${user.email}`,
  );
}

/** Roles can change while a link is open, so it works only if its maker could still issue it. */
async function mayStillReset(
  db: Db,
  { createdBy, projectId }: Row.AccessLink,
  user: Row.User,
): Promise<boolean> {
  const fromOperator = createdBy === null || projectId === null;
  if (fromOperator) return true;
  const isMember = await db.member.count({ where: { projectId, userId: user.id } });
  return isMember > 0 && !(await whyCannotReset(db, createdBy, user));
}

export const changePassword = operation(contracts.changePassword, async (ctx, input) => {
  const user = await ctx.db.user.findUniqueOrThrow({ where: { id: requireSession(ctx).id } });
  if (user.passwordHash) await confirmPassword(user, input.current);
  await replacePassword(ctx.db, user.id, input.password);
  return { ok: true as const };
});

async function findReset(db: Db, token: string): Promise<{ link: Row.AccessLink; user: Row.User }> {
  const link = await findLink(db, token, ['reset']);
  const user = await db.user.findUniqueOrThrow({ where: { id: link.userId ?? '' } });
  if (!(await mayStillReset(db, link, user))) throw linkIsClosed();
  return { link, user };
}

export const getReset = operation(
  contracts.getReset,
  async ({ db }, { token }) => (await findReset(db, token)).user,
);

export const resetPassword = operation(contracts.resetPassword, async (ctx, input) => {
  const { db } = ctx;
  const { link, user } = await findReset(db, input.token);
  await markLinkUsed(db, link.id);
  await replacePassword(db, user.id, input.password);
  await revokeTokens(db, { userId: user.id });
  await db.rateLimit.deleteMany({ where: { key: accountLimit(user.email).key } });
  await ctx.audit({ projectId: link.projectId, userId: user.id });
  return { ok: true as const };
});

/** A reset link for an account, by default the first. For the operator's command line alone. */
export function recoverAccount(email?: string): Promise<{ email: string; path: string }> {
  return transaction(async (db) => {
    const user = await db.user.findFirst({
      where: email ? { email: email.trim().toLowerCase() } : { isOperator: true },
    });
    if (!user) {
      const none = 'There is no account yet. Start the server and open the link that it prints.';
      throw new Refusal('not_found', email ? `There is no account for ${email}.` : none);
    }
    const { path } = await issueLink(db, { kind: 'reset', userId: user.id });
    await writeAudit(db, { action: 'account.recover', detail: { user: user.id } });
    return { email: user.email, path };
  });
}
