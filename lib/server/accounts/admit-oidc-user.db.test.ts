import { randomUUID } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { seedMember, seedProject } from '@/test/support/seed';
import { hashPassword } from '../platform/auth/credentials';
import { ANONYMOUS, userActor } from '../platform/context';
import { db, type Row } from '../platform/db';
import { inviteMember, startSingleSignOn, updateAccount } from '.';
import { admitOidcUser } from './admit-oidc-user';
import { completeClaims, verifiedAddress, type OidcProfile } from './oidc-claims';

const current = 'a long password';
const passwordHash = await hashPassword(current);
const someone = (claims: Partial<OidcProfile>) => ({ iss: 'tenant', sub: randomUUID(), ...claims });
const stored = (id: string) => db().user.findUniqueOrThrow({ where: { id } });

async function team() {
  const project = await seedProject();
  const [lead, member] = [
    await seedMember(project, 'lead'),
    await seedMember(project, 'annotator'),
  ];
  await db().user.update({ where: { id: member.id }, data: { passwordHash } });
  async function invite(email?: string, role: 'annotator' | 'lead' = 'annotator') {
    const { path } = await inviteMember(lead, { project: project.slug, roles: [role], email });
    return { invitation: path.split('/').at(-1) };
  }
  const rolesOf = async ({ id }: Row.User) =>
    (await db().member.findFirst({ where: { projectId: project.id, userId: id } }))?.roles;
  return { lead, member, invite, rolesOf, email: `new-${member.email}` };
}

async function admitted(...given: Parameters<typeof admitOidcUser>): Promise<Row.User> {
  const user = await admitOidcUser(...given);
  if (typeof user === 'string') throw new Error(user);
  return user;
}

const email = 'a@example.test';
it.each<[Partial<OidcProfile>, Partial<OidcProfile>, boolean]>([
  [{ email, email_verified: true }, { email, email_verified: false }, true],
  [{}, { email, email_verified: 'true' }, true],
  [{ email }, { email: email.toUpperCase(), email_verified: true }, true],
  [{ email }, { email: 'b@example.test', email_verified: true }, false],
  [{ email }, { email, email_verified: 'false' }, false],
  [{ email, xms_edov: true }, {}, true],
  [{ email, xms_edov: false }, {}, false],
  [{ email, xms_edov: true, email_verified: false }, {}, false],
  [{ preferred_username: email, xms_edov: true }, {}, false],
])('ID token %j with userinfo %j verifies the address: %s', async (token, userinfo, verified) => {
  const profile = await completeClaims(someone(token), async () => userinfo);
  expect(verifiedAddress(profile)).toBe(verified ? email : undefined);
});

describe('an unverified address', () => {
  it('finds no account and no invitation, with or without a link', async () => {
    const { member, invite, email } = await team();
    await invite(email, 'lead');
    const before = await stored(member.id);
    for (const claim of ['email', 'preferred_username']) {
      const [asMember, asInvited] = [
        someone({ [claim]: member.email }),
        someone({ [claim]: email }),
      ];
      expect(await admitOidcUser(asMember)).toBe('NotVerified');
      expect(await admitOidcUser(asMember, member)).toBe('NotVerified');
      expect(await admitOidcUser(asInvited)).toBe('NotVerified');
      expect(await admitOidcUser(asMember, ANONYMOUS, await invite())).toBe('AddressTaken');
      expect(await admitOidcUser(asInvited, ANONYMOUS, await invite())).toBe('AddressInvited');
    }
    const named = await invite(member.email);
    expect(await admitOidcUser(someone({}), ANONYMOUS, named)).toBe('AddressTaken');
    expect(await stored(member.id)).toEqual(before);
  });

  it('joins once by a link, and is known by issuer and subject from then on', async () => {
    const { invite, rolesOf, email } = await team();
    expect(await admitOidcUser(someone({}), ANONYMOUS, await invite())).toBe('NoAddress');
    const [profile, link] = [someone({ preferred_username: 'x@tenant.test' }), await invite(email)];
    const user = await admitted(profile, ANONYMOUS, link);
    expect([user.email, await rolesOf(user)]).toEqual([email, ['annotator']]);
    expect(await admitOidcUser(someone({}), ANONYMOUS, link)).toBe('NotVerified');
    expect(await admitOidcUser({ ...profile, iss: 'another tenant' })).toBe('NotVerified');
    expect(await admitted({ ...profile, email: 'y@tenant.test' })).toEqual(user);

    const other = await invite('z@tenant.test', 'lead');
    expect(await admitOidcUser(profile, ANONYMOUS, other)).toBe('OtherAddress');
    await admitted(profile, ANONYMOUS, await invite(email, 'lead'));
    expect(await rolesOf(user)).toContain('lead');
  });

  it('can be changed by hand until the provider vouches for it', async () => {
    const { invite, email } = await team();
    const profile = someone({ email: `typo-${email}` });
    const user = userActor(await admitted(profile, ANONYMOUS, await invite()));
    expect(await updateAccount(user, { email })).toMatchObject({ email });
    await admitted({ ...profile, email, xms_edov: true });
    await expect(updateAccount(user, { email: `x${email}` })).rejects.toThrow(/your provider/);
  });

  it.each(['a link', 'a password'])("taken with %s captures nothing of its owner's", async (by) => {
    const { member, invite, rolesOf, email } = await team();
    const address = by === 'a link' ? email : member.email;
    const [profile, real] = [
      someone({ email: address }),
      someone({ email: address, xms_edov: true }),
    ];
    const first = await (by === 'a link'
      ? admitted(profile, ANONYMOUS, await invite())
      : admitted(profile, member, await startSingleSignOn(member, { current })));
    expect(await admitOidcUser(real)).toBe('NotInvited');
    expect(await stored(first.id)).toEqual(first);

    await invite(address, 'lead');
    await admitted(profile);
    const owner = await admitted(real);
    expect([owner.email, await rolesOf(owner)]).toEqual([address, ['lead']]);
    expect(await admitted(profile)).toMatchObject({
      id: first.id,
      email: `${first.id}@unverified.invalid`,
    });
    expect(await rolesOf(first)).toEqual(['annotator']);
  });
});

it('a verified address joins by a link that names it or nobody, and takes no proven address', async () => {
  const { invite, email } = await team();
  const vouched = () => someone({ email, email_verified: true });
  expect(await admitOidcUser(vouched(), ANONYMOUS, await invite(`x${email}`))).toBe('OtherAddress');
  expect(await admitted(vouched(), ANONYMOUS, await invite())).toMatchObject({ email });
  expect(await admitOidcUser(vouched(), ANONYMOUS, await invite(email))).toBe('AddressTaken');
});

it('connecting takes the password, the same sign-in, and an identity that is free', async () => {
  const { lead, member } = await team();
  await expect(startSingleSignOn(member, { current: 'wrong' })).rejects.toThrow(/password/);
  const byToken = { ...member, token: { id: 'token', projectId: null } };
  await expect(startSingleSignOn(byToken, { current })).rejects.toThrow(/A token cannot/);
  const [profile, proof] = [someone({}), await startSingleSignOn(member, { current })];
  expect(await admitOidcUser(profile, member, { ticket: 'made up' })).toBe('TicketLapsed');
  for (const visitor of [ANONYMOUS, lead]) {
    expect(await admitOidcUser(profile, visitor, proof)).toBe('TicketLapsed');
  }
  const leads = someone({ email: lead.email, email_verified: true });
  await admitted(leads);
  expect(await admitOidcUser(leads, member, proof)).toBe('OtherAccount');

  const connected = { id: member.id, email: member.email, passwordHash: null };
  expect(await admitted(profile, member, proof)).toMatchObject(connected);
  expect(await admitted(profile)).toMatchObject(connected);
  expect(await admitOidcUser(someone({}), member, proof)).toBe('TicketLapsed');
});
