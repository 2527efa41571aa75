import { writeAudit } from '../platform/audit';
import { ANONYMOUS, type Actor } from '../platform/context';
import { transaction, type Db, type Row } from '../platform/db';
import { joinProject } from './accept-link';
import { changeIdentity, lockAddress, openInvitations } from './identity';
import { spendLink } from './links';
import { replacePassword, revokeAllTokens } from './passwords';
import type { OidcProfile } from './sign-in';

/**
 * Nobody checked the address of an account that was made with a password, so whoever made it may
 * not be its owner. Once the owner proves it, the earlier ways in end. The first account is the
 * operator's own and keeps its password.
 */
async function adopt(db: Db, user: Row.User, oidcSubject: string): Promise<Row.User> {
  if (!user.isOperator) {
    await replacePassword(db, user.id, null);
    await revokeAllTokens(db, user.id);
  }
  return db.user.update({ where: { id: user.id }, data: { oidcSubject, emailUnproven: false } });
}

/**
 * An address that its holder changed to may be a slip or someone else's, and its owner would be
 * handed the account with all its work. So that account is adopted only from its own sign-in.
 */
function mayAdopt(holder: Row.User, visitor: Actor): boolean {
  if (holder.oidcSubject) return false;
  return !holder.emailUnproven || (visitor.kind === 'user' && visitor.id === holder.id);
}

/**
 * The account for someone whom the provider vouches for. Null unless they have been invited.
 * `visitor` is whoever their browser is signed in as already.
 */
export function admitOidcUser(
  profile: OidcProfile,
  visitor: Actor = ANONYMOUS,
): Promise<Row.User | null> {
  const oidcSubject = `${profile.iss} ${profile.sub}`;
  const email = profile.email_verified === true ? profile.email?.trim().toLowerCase() : undefined;

  return transaction(async (db) => {
    let user = await db.user.findUnique({ where: { oidcSubject } });
    if (!email) return user;
    await lockAddress(db, email);
    const invitations = await openInvitations(db, email);
    const holder = await db.user.findUnique({ where: { email } });
    if (user) {
      if (!holder) user = await changeIdentity(db, user, { email });
    } else if (holder) {
      if (!mayAdopt(holder, visitor)) return null;
      user = await adopt(db, holder, oidcSubject);
    } else {
      if (invitations.length === 0) return null;
      const name = profile.name?.trim().slice(0, 100).toWellFormed() || email;
      user = await db.user.create({ data: { email, name, oidcSubject } });
    }
    for (const link of invitations) {
      await spendLink(db, link.id);
      await joinProject(db, link, { id: user.id, email });
      const { projectId, roles } = link;
      await writeAudit(db, {
        action: 'link.accept',
        projectId,
        userId: user.id,
        detail: { roles },
      });
    }
    return user;
  });
}
