import { writeAudit } from '../platform/audit';
import { ANONYMOUS, type Actor } from '../platform/context';
import { transaction, type Db, type Row } from '../platform/db';
import { joinProject } from './accept-link';
import { changeIdentity, lockAddress, openInvitations } from './identity';
import { markLinkUsed } from './links';
import { replacePassword } from './passwords';
import { revokeTokens } from './tokens';

export interface OidcProfile {
  iss: string;
  sub: string;
  email?: string;
  email_verified?: boolean;
  name?: string;
}

/**
 * Nobody checked the address of an account that was made with a password, so whoever made it may
 * not be its owner. Once the provider proves the owner, the password and tokens stop working. The
 * first account is the operator's own and keeps its password.
 */
async function linkToProvider(db: Db, user: Row.User, oidcSubject: string): Promise<Row.User> {
  if (!user.isOperator) {
    await replacePassword(db, user.id, null);
    await revokeTokens(db, { userId: user.id });
  }
  return db.user.update({ where: { id: user.id }, data: { oidcSubject, emailUnproven: false } });
}

/**
 * Someone who changes their own address may mistype it or enter another person's, who would then
 * get the account and all its work. So such an account is linked only while it is signed in.
 */
function mayLinkToProvider(holder: Row.User, visitor: Actor): boolean {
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
      if (!mayLinkToProvider(holder, visitor)) return null;
      user = await linkToProvider(db, holder, oidcSubject);
    } else {
      if (invitations.length === 0) return null;
      const name = profile.name?.trim().slice(0, 100).toWellFormed() || email;
      user = await db.user.create({ data: { email, name, oidcSubject } });
    }
    for (const link of invitations) {
      await markLinkUsed(db, link.id);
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
