import { describe, expect, it } from 'vitest';
import { seedMember, seedProject } from '@/test/support/seed';
import { hashPassword } from '../platform/auth/credentials';
import { clearLapsedSignIns, endSignIn, signedInActor } from '../platform/auth/sessions';
import { db } from '../platform/db';
import { inviteMember, updateAccount } from '.';
import { admitOidcUser } from './admit-oidc-user';
import { checkCredentials } from './passwords';

const current = 'a long password';
const passwordHash = await hashPassword(current);

async function team() {
  const project = await seedProject();
  const [lead, person] = [
    await seedMember(project, 'lead'),
    await seedMember(project, 'annotator'),
  ];
  await db().user.updateMany({
    where: { id: { in: [lead.id, person.id] } },
    data: { passwordHash },
  });
  return { project, lead, person, email: `new-${person.email}` };
}
const vouched = (sub: string, email: string) => ({ iss: 'lab', sub, email, email_verified: true });

it('ends one sign-in with its renewals, and no other, for as long as a cookie lasts', async () => {
  const claims = { sub: (await team()).person.id, sessionVersion: 1 };
  const laptop = { ...claims, jti: 'laptop' };
  const renewed = { ...claims, jti: 'later', signIn: 'laptop' };
  expect(await signedInActor(laptop)).toMatchObject({ id: claims.sub });
  await endSignIn(renewed);
  await endSignIn(laptop);
  await clearLapsedSignIns();
  for (const each of [laptop, renewed]) expect((await signedInActor(each)).kind).toBe('anonymous');
  expect(await signedInActor({ ...claims, jti: 'phone' })).toMatchObject({ id: claims.sub });
});

describe('a change of name or address', () => {
  it("is recorded with the old value in the person's projects", async () => {
    const { project, person } = await team();
    expect(await updateAccount(person, { name: ' Renamed ' })).toMatchObject({ name: 'Renamed' });
    const entries = await db().auditEntry.findMany({ where: { projectId: project.id } });
    expect(entries).toMatchObject([{ detail: { oldName: person.name, newName: 'Renamed' } }]);
  });

  it('needs the password for an address, and is closed to tokens', async () => {
    const { person, email } = await team();
    await expect(updateAccount(person, { email, current: 'wrong' })).rejects.toThrow(/password/);
    const byToken = { ...person, token: { id: 'token', projectId: null } };
    await expect(updateAccount(byToken, { email, current })).rejects.toThrow(/A token cannot/);
    await updateAccount(person, { email: email.toUpperCase(), current });
    expect(await checkCredentials(email, current, 'here')).toMatchObject({ id: person.id });
    expect(await checkCredentials(person.email, current, 'here')).toBeNull();
  });

  it('cannot take an address that has an account or an invitation', async () => {
    const { project, lead, person, email } = await team();
    await inviteMember(lead, { project: project.slug, roles: ['lead'], email });
    for (const taken of [lead.email, email]) {
      await expect(updateAccount(person, { email: taken, current })).rejects.toMatchObject({
        code: 'conflict',
      });
    }
  });

  it('gives an address to one of two people who ask at once', async () => {
    const { lead, person, email } = await team();
    const results = await Promise.allSettled(
      [lead, person].map((each) => updateAccount(each, { email, current })),
    );
    expect(results.filter(({ status }) => status === 'rejected')).toMatchObject([
      { reason: { code: 'conflict' } },
    ]);
  });

  it("does not hand the account to the address's owner at single sign-on", async () => {
    const { lead, person, email } = await team();
    await updateAccount(person, { email, current });
    const profile = vouched(person.id, email);
    expect(await admitOidcUser(profile)).toBe('AddressTaken');
    expect(await admitOidcUser(profile, lead)).toBe('AddressTaken');
    expect(await admitOidcUser(profile, person)).toMatchObject({ id: person.id });
  });

  it('follows the provider under single sign-on, unless the address is taken', async () => {
    const { lead, person, email } = await team();
    await admitOidcUser(vouched(person.id, person.email));
    await expect(updateAccount(person, { email })).rejects.toThrow(/your provider/);
    for (const atProvider of [email, lead.email]) {
      expect(await admitOidcUser(vouched(person.id, atProvider))).toMatchObject({
        id: person.id,
        email,
      });
    }
  });
});
