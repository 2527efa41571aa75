/*
 * A person is their provider's issuer and subject. Only a verified address finds an account or an
 * invitation. Without one they need other proof: an invitation's link, or their account's password.
 */
import type { SsoProof, SsoRefusal } from '@/lib/core/single-sign-on';
import { writeAudit } from '../platform/audit';
import { hashToken } from '../platform/auth/credentials';
import { ANONYMOUS, type Actor } from '../platform/context';
import { transaction, type Db, type Row } from '../platform/db';
import { joinProject } from './accept-link';
import { isTicketOf } from './connect-ticket';
import { changeIdentity, lockAddress, openInvitations } from './identity';
import { markLinkUsed, openLink } from './links';
import { claimedAddress, verifiedAddress, type OidcProfile } from './oidc-claims';
import { replacePassword } from './passwords';
import { revokeTokens } from './tokens';

/** Thrown, so that a refused sign-in changes nothing. */
class Refused extends Error {
  constructor(readonly reason: SsoRefusal) {
    super(reason);
  }
}

interface Arrival {
  profile: OidcProfile;
  oidcSubject: string;
  /** The address that the provider vouches for. */
  verified?: string;
  /** The invitation whose link they came by. */
  link: Row.AccessLink | null;
  /** The id of the account that their browser is signed in to already. */
  visitorId?: string;
}

/**
 * Nobody checked the address of an account that was made with a password, so whoever made it may
 * not be its owner. Once it is connected, the password and tokens stop working. The first account
 * is the operator's own and keeps its password.
 */
async function connect(db: Db, user: Row.User, arrival: Arrival): Promise<Row.User> {
  const { oidcSubject, verified } = arrival;
  const { count } = await db.user.updateMany({
    where: { id: user.id, oidcSubject: null },
    data: { oidcSubject, emailUnproven: user.email !== verified },
  });
  if (!count) throw new Refused('AddressTaken');
  if (!user.isOperator) {
    await replacePassword(db, user.id, null);
    await revokeTokens(db, { userId: user.id });
  }
  return db.user.findUniqueOrThrow({ where: { id: user.id } });
}

/**
 * Whoever keeps this address against its verified owner. An account that came in without proving
 * it does not: it keeps its work and its sign-in, and gets an address that is nobody's.
 */
async function holderAgainstOwner(db: Db, email: string): Promise<Row.User | null> {
  const holder = await db.user.findUnique({ where: { email } });
  if (!holder?.oidcSubject || !holder.emailUnproven) return holder;
  await changeIdentity(db, holder, { email: `${holder.id}@unverified.invalid` });
  return null;
}

async function followAddress(db: Db, user: Row.User, email?: string): Promise<Row.User> {
  if (!email || (email !== user.email && (await holderAgainstOwner(db, email)))) return user;
  return changeIdentity(db, user, { email, emailUnproven: false });
}

function createAccount(db: Db, arrival: Arrival, email: string): Promise<Row.User> {
  const { profile, oidcSubject, verified } = arrival;
  const name = profile.name?.trim().slice(0, 100).toWellFormed() || email;
  return db.user.create({ data: { email, name, oidcSubject, emailUnproven: !verified } });
}

async function admitVerified(db: Db, arrival: Arrival, email: string): Promise<Row.User> {
  const holder = await holderAgainstOwner(db, email);
  if (holder) {
    // Someone who changed their own address may have mistyped it, and would lose all their work.
    if (holder.emailUnproven && holder.id !== arrival.visitorId) throw new Refused('AddressTaken');
    return connect(db, holder, arrival);
  }
  if (!arrival.link && !(await openInvitations(db, email)).length) throw new Refused('NotInvited');
  return createAccount(db, arrival, email);
}

/** Makes a new account or none. It never opens or changes one that exists. */
async function admitUnverified(db: Db, arrival: Arrival): Promise<Row.User> {
  const { link, profile } = arrival;
  if (!link) throw new Refused('NotVerified');
  const email = link.email ?? claimedAddress(profile);
  if (!email) throw new Refused('NoAddress');
  await lockAddress(db, email);
  if (await db.user.count({ where: { email } })) throw new Refused('AddressTaken');
  if (!link.email && (await openInvitations(db, email)).length) throw new Refused('AddressInvited');
  return createAccount(db, arrival, email);
}

async function findAccount(db: Db, arrival: Arrival, ticket?: string): Promise<Row.User> {
  const { oidcSubject, verified, visitorId = '' } = arrival;
  const known = await db.user.findUnique({ where: { oidcSubject } });
  if (ticket && known?.id !== visitorId) {
    const own = await db.user.findUnique({ where: { id: visitorId } });
    if (!own || !(await isTicketOf(own, ticket))) throw new Refused('TicketLapsed');
    if (known) throw new Refused('OtherAccount');
    return followAddress(db, await connect(db, own, arrival), verified);
  }
  if (known) return followAddress(db, known, verified);
  return verified ? admitVerified(db, arrival, verified) : admitUnverified(db, arrival);
}

async function acceptInvitations(db: Db, user: Row.User, arrival: Arrival): Promise<void> {
  const { link, verified } = arrival;
  const email = verified ?? user.email;
  const links = verified ? await openInvitations(db, verified) : [];
  if (link && !links.some(({ id }) => id === link.id)) {
    if (link.email && link.email !== email) throw new Refused('OtherAddress');
    links.push(link);
  }
  for (const each of links) {
    await markLinkUsed(db, each.id);
    await joinProject(db, each, { id: user.id, email });
    const { projectId, roles } = each;
    await writeAudit(db, { action: 'link.accept', projectId, userId: user.id, detail: { roles } });
  }
}

/**
 * The account of someone who has signed in at the provider, or why they have none. `visitor` is
 * whoever their browser is signed in as already.
 */
export function admitOidcUser(
  profile: OidcProfile,
  visitor: Actor = ANONYMOUS,
  { invitation, ticket }: SsoProof = {},
): Promise<Row.User | SsoRefusal> {
  return transaction(async (db) => {
    const verified = verifiedAddress(profile);
    if (verified) await lockAddress(db, verified);
    const arrival: Arrival = {
      profile,
      verified,
      oidcSubject: `${profile.iss} ${profile.sub}`,
      visitorId: visitor.kind === 'user' ? visitor.id : undefined,
      link: invitation
        ? await db.accessLink.findFirst({
            where: { kind: 'invite', tokenHash: hashToken(invitation), ...openLink() },
          })
        : null,
    };
    const user = await findAccount(db, arrival, ticket);
    await acceptInvitations(db, user, arrival);
    return user;
  }).catch((error: unknown) => {
    if (error instanceof Refused) return error.reason;
    throw error;
  });
}
