import { describe, expect, it } from 'vitest';
import { decisive, seedMember, seedProject } from '@/test/support/seed';
import { smallCampaign } from '@/test/support/small-campaign';
import { ANONYMOUS, userActor } from '../platform/context';
import { db } from '../platform/db';
import {
  deleteProject,
  getProject,
  listAudit,
  listProjects,
  updatePolicy,
  updateProject,
} from '../projects';
import { resolveProject } from '../projects/projects';
import { submitRuling } from '../rulings';
import {
  acceptLink,
  changePassword,
  createToken,
  inviteMember,
  issueReset,
  listTokens,
  removeMember,
  resetPassword,
  setMemberRoles,
} from '.';
import { admitOidcUser } from './admit-oidc-user';
import { createSetupLink } from './links';
import { recoverAccount } from './passwords';
import { checkCredentials } from './passwords';

const PASSWORD = 'a long password';
const tokenOf = (path: string | null) => ({ token: path!.split('/').at(-1)! });
const account = (name: string) => ({ name, email: `${name}@example.test`, password: PASSWORD });
const stored = (email: string) => db().user.findUniqueOrThrow({ where: { email } });
const opens = async (email: string, password: string) =>
  (await checkCredentials(email, password, 'tests')) !== null;

describe('the first run', () => {
  it('makes one lead, who gets what the command line imported', async () => {
    await resolveProject('Early work', { create: true });
    const [link, other] = [await createSetupLink(), await createSetupLink()];
    const tries = await Promise.allSettled(
      [link, link, other].map((each) =>
        acceptLink(ANONYMOUS, { ...tokenOf(each), account: account('lead') }),
      ),
    );
    expect(tries.filter(({ status }) => status === 'fulfilled')).toHaveLength(1);
    expect(await createSetupLink()).toBeNull();

    const lead = await stored('lead@example.test');
    expect(lead.passwordHash).toMatch(/^scrypt\$32768\$/);
    expect((await listProjects(userActor(lead), {})).items).toMatchObject([{ slug: 'early-work' }]);
  });

  it('leaves an account that the operator can recover', async () => {
    const { path, email } = await recoverAccount();
    await resetPassword(ANONYMOUS, { ...tokenOf(path), password: 'another long password' });
    expect([await opens(email, PASSWORD), await opens(email, 'another long password')]).toEqual([
      false,
      true,
    ]);
    await expect(
      resetPassword(ANONYMOUS, { ...tokenOf(path), password: PASSWORD }),
    ).rejects.toThrow(/has been used/);
  });
});

describe('an invitation', () => {
  it('admits one person, with the roles and address that it names', async () => {
    const { lead, scope } = await smallCampaign();
    const { path } = await inviteMember(lead, {
      ...scope,
      roles: ['annotator'],
      email: 'Invited@example.test',
    });
    const accept = (name: string) =>
      acceptLink(ANONYMOUS, { ...tokenOf(path), account: account(name) });
    await expect(accept('someone-else')).rejects.toThrow(/is for invited@example.test/);
    await accept('invited');
    expect(
      (await getProject(userActor(await stored('invited@example.test')), scope)).roles,
    ).toEqual(['annotator']);
    await expect(accept('invited')).rejects.toThrow(/has been used/);
  });

  it('dies with the role of the lead who made it', async () => {
    const { project, lead, scope } = await smallCampaign();
    const other = await seedMember(project, 'lead');
    const { path } = await inviteMember(other, { ...scope, roles: ['lead'] });
    await removeMember(lead, { ...scope, user: other.id });
    await expect(acceptLink(other, tokenOf(path))).rejects.toThrow(/withdrawn/);
    await expect(
      setMemberRoles(lead, { ...scope, user: lead.id, roles: ['annotator'] }),
    ).rejects.toThrow(/needs a lead/);
  });
});

describe('a password', () => {
  it('stops being checked after ten failures, until a reset', async () => {
    const { a, lead, scope } = await smallCampaign();
    await changePassword(a, { current: '', password: PASSWORD });
    for (let i = 0; i < 10; i++) expect(await opens(a.email, 'wrong')).toBe(false);
    await expect(opens(a.email, PASSWORD)).rejects.toThrow(/Too many failed sign-ins/);

    await createToken(a, { name: 'script' });
    const { path } = await issueReset(lead, { ...scope, user: a.id });
    await resetPassword(ANONYMOUS, { ...tokenOf(path), password: PASSWORD });
    expect(await opens(a.email.toUpperCase(), PASSWORD)).toBe(true);
    expect((await listTokens(a, {})).items).toEqual([]);
    await expect(changePassword(a, { current: 'wrong', password: PASSWORD })).rejects.toThrow(
      /current password/,
    );
  });

  it("cannot be reset by a lead of only one of its owner's projects", async () => {
    const { a, lead, scope } = await smallCampaign();
    await db().member.create({
      data: { projectId: (await seedProject()).id, userId: a.id, roles: ['lead'] },
    });
    await expect(issueReset(lead, { ...scope, user: a.id })).rejects.toThrow(/faultline recover/);
  });
});

describe("a lead's reset link", () => {
  const use = (path: string) => resetPassword(ANONYMOUS, { ...tokenOf(path), password: PASSWORD });

  it('stops working once the account joins a project that the lead does not lead', async () => {
    const [{ a, lead, scope }, other] = [await smallCampaign(), await smallCampaign()];
    const { path } = await issueReset(lead, { ...scope, user: a.id });
    const invitation = await inviteMember(other.lead, { ...other.scope, roles: ['lead'] });
    await acceptLink(a, tokenOf(invitation.path));
    await expect(use(path)).rejects.toThrow(/withdrawn/);
  });

  it("stops working once the lead loses another of the account's projects", async () => {
    const [{ a, lead, scope }, other] = [await smallCampaign(), await smallCampaign()];
    await db().member.createMany({
      data: [a, lead].map(({ id }) => ({
        projectId: other.project.id,
        userId: id,
        roles: ['lead'],
      })),
    });
    const { path } = await issueReset(lead, { ...scope, user: a.id });
    await removeMember(other.lead, { ...other.scope, user: lead.id });
    await expect(use(path)).rejects.toThrow(/withdrawn/);
  });

  it('stops working once the member is removed', async () => {
    const { a, lead, scope } = await smallCampaign();
    const { path } = await issueReset(lead, { ...scope, user: a.id });
    await removeMember(lead, { ...scope, user: a.id });
    await expect(use(path)).rejects.toThrow(/withdrawn/);
  });

  it('cannot add a password to an account that uses single sign-on', async () => {
    const { a, lead, scope } = await smallCampaign();
    await admitOidcUser({ iss: 'provider', sub: a.id, email: a.email, email_verified: true });
    await expect(issueReset(lead, { ...scope, user: a.id })).rejects.toThrow(/single sign-on/);
    await use((await recoverAccount(a.email)).path);
    expect(await opens(a.email, PASSWORD)).toBe(true);
  });

  it("shows in the project's audit log when it is used", async () => {
    const { a, lead, scope } = await smallCampaign();
    await use((await issueReset(lead, { ...scope, user: a.id })).path);
    const { items } = await listAudit(lead, scope);
    expect(items.slice(0, 2).map(({ action }) => action)).toEqual([
      'account.resetPassword',
      'member.issueReset',
    ]);
  });
});

describe('a project', () => {
  it('takes no change while archived', async () => {
    const { lead, scope } = await smallCampaign();
    const change = () => updatePolicy(lead, { ...scope, policy: { tolerance: 1 } });
    await updateProject(lead, { ...scope, archived: true });
    await expect(change()).rejects.toThrow(/archived/);
    await updateProject(lead, { ...scope, archived: false });
    expect((await change()).tolerance).toBe(1);
  });

  it('is deleted whole, and alone, once its name is typed', async () => {
    const [{ project, lead, a, b, judge, scope, target, review, run }, neighbour] = [
      await smallCampaign(),
      await smallCampaign(),
    ];
    await review(a, decisive(2));
    await review(b, decisive(4));
    await submitRuling(judge, { ...target, answer: decisive(2), rationale: 'Earlier.' });
    await expect(db().auditEntry.deleteMany({ where: { projectId: project.id } })).rejects.toThrow(
      /cannot be changed/,
    );

    await expect(deleteProject(lead, { ...scope, name: 'test project' })).rejects.toThrow(
      /exactly/,
    );
    await deleteProject(lead, { ...scope, name: 'Test project' });
    const where = { runId: run.id };
    const left = [
      db().step.count({ where }),
      db().review.count({ where }),
      db().auditEntry.count({ where }),
    ];
    expect(await Promise.all(left)).toEqual([0, 0, 0]);
    expect((await neighbour.row()).state).toBe('open');
  });
});
