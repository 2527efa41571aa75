import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { test as base, expect, type Page } from '@playwright/test';
import Provider from 'oidc-provider';
import { addMember, firstLead, PASSWORD, type ApiClient } from '@/test/support/api-client';
import { shareSession } from '@/test/support/browser-session';
import { startServer } from '@/test/support/server';
import { ready, visit } from './support/pages';

const CLIENT = { client_id: 'faultline', client_secret: 'a secret for this test' };
const BUTTON = { name: 'Continue with Lab account' };
const project = 'pilot';

/** What the provider says of someone, in the ID token and at its userinfo endpoint. */
type Person = { sub: string; id_token: object; userinfo: object; cancels?: boolean };

function fromOkta(name: string, email_verified = true): Person {
  const email = `${name}@example.test`;
  const id_token = { name, email, preferred_username: email };
  return { sub: `00u${name}`, id_token, userinfo: { ...id_token, email_verified } };
}

function fromEntra(name: string, optional: { email?: string; xms_edov?: boolean } = {}): Person {
  const id_token = { name, preferred_username: `${name}@tenant.test`, tid: 'tenant', ...optional };
  return { sub: `pairwise-${name}`, id_token, userinfo: { name, email: optional.email } };
}

interface Lab {
  lead: ApiClient;
  log(): string;
  stopProvider(): void;
  /** Resolves to the link's path. */
  invite(email?: string): Promise<string>;
  /** A new browser, which `person` will use at the provider. */
  browserOf(person: Person): Promise<Page>;
  arrive(person: Person, path?: string): Promise<Page>;
}

const test = base.extend<{ lab: Lab }>({
  async lab({ browser }, run) {
    const http = createServer().listen(0, '127.0.0.1');
    await once(http, 'listening');
    const issuer = `http://127.0.0.1:${(http.address() as AddressInfo).port}`;
    const server = await startServer({
      env: {
        FAULTLINE_OIDC_ISSUER: issuer,
        FAULTLINE_OIDC_CLIENT_ID: CLIENT.client_id,
        FAULTLINE_OIDC_CLIENT_SECRET: CLIENT.client_secret,
        FAULTLINE_OIDC_NAME: 'Lab account',
      },
    });

    // A real provider, whose login page is replaced by signing in whoever `atProvider` is.
    let atProvider: Person;
    const provider = new Provider(issuer, {
      clients: [{ ...CLIENT, redirect_uris: [`${server.url}/api/auth/callback/oidc`] }],
      claims: {
        email: ['email', 'email_verified', 'xms_edov'],
        profile: ['name', 'preferred_username', 'tid'],
      },
      conformIdTokenClaims: false,
      features: { devInteractions: { enabled: false } },
      findAccount: (_, sub) => ({
        accountId: sub,
        claims: (place) => ({ sub, ...atProvider[place as 'id_token' | 'userinfo'] }),
      }),
    });
    const answer = provider.callback();
    http.on('request', async (request, response) => {
      if (!request.url?.startsWith('/interaction/')) return answer(request, response);
      if (atProvider.cancels) {
        return provider.interactionFinished(request, response, { error: 'access_denied' });
      }
      const accountId = atProvider.sub;
      const grant = new provider.Grant({ accountId, clientId: CLIENT.client_id });
      grant.addOIDCScope('openid email profile');
      const result = { login: { accountId }, consent: { grantId: await grant.save() } };
      return provider.interactionFinished(request, response, result);
    });

    function stopProvider() {
      http.closeAllConnections();
      http.close();
    }
    async function browserOf(person: Person) {
      atProvider = person;
      return (await browser.newContext({ baseURL: server.url })).newPage();
    }
    async function arrive(person: Person, path = '/sign-in') {
      const page = await browserOf(person);
      await visit(page, path);
      await page.getByRole('button', BUTTON).click();
      return page;
    }

    try {
      const lead = await firstLead(server);
      await lead.call('POST /projects', { name: 'Pilot' });
      const invite = async (email?: string) => {
        const invitation = { project, roles: ['annotator' as const], email };
        return (await lead.call('POST /projects/{project}/invitations', invitation)).path;
      };
      await run({ lead, log: server.log, stopProvider, invite, browserOf, arrive });
    } finally {
      await server.stop();
      stopProvider();
    }
  },
});

async function expectRefused(page: Page, words: string) {
  await expect(page.getByText(words)).toBeVisible();
  expect((await page.request.get('/api/v1/me')).status()).toBe(401);
}

async function expectMember(page: Page, email: string) {
  await expect(page.getByRole('link', { name: /Pilot.*annotator/ })).toBeVisible();
  expect(await (await page.request.get('/api/v1/me')).json()).toMatchObject({ email });
}

async function connect(page: Page, member: ApiClient) {
  await shareSession(page.context(), member);
  await visit(page, '/account');
  await page.getByLabel('Your Faultline password').fill(PASSWORD);
  await page.getByRole('button', BUTTON).click();
  await expect(page.getByText('This account is connected to Lab account.')).toBeVisible();
}

test("Okta's claims admit invited people only", async ({ lab }) => {
  const { lead, invite, browserOf, arrive } = lab;
  for (const name of ['invited', 'unverified']) await invite(`${name}@example.test`);
  await expectRefused(await arrive(fromOkta('stranger')), 'no invitation names your verified');
  await expectRefused(await arrive(fromOkta('unverified', false)), 'did not confirm your e-mail');
  await expectMember(await arrive(fromOkta('invited')), 'invited@example.test');
  const inUserinfoOnly = { ...fromOkta('invited'), id_token: {} };
  await expectMember(await arrive(inUserinfoOnly), 'invited@example.test');

  // An address that its holder changed to is connected only from their own sign-in.
  const member = await addMember(lead, project, 'member', ['annotator']);
  await member.call('PATCH /me', { email: 'moved@example.test', current: PASSWORD });
  await expectRefused(await arrive(fromOkta('moved')), 'That e-mail address has an account');
  const page = await browserOf(fromOkta('moved'));
  await connect(page, member);
  await expect(page.getByText('This comes from single sign-on.')).toBeVisible();
  await expect(page.getByLabel('E-mail')).toBeDisabled();
});

test("Entra's claims admit by link, password or verified domain, and take over nothing", async ({
  lab,
}) => {
  const { lead, invite, browserOf, arrive } = lab;
  const posingAsLead = fromEntra('other', { email: 'lead@example.test' });
  await expectRefused(await arrive(posingAsLead), 'open your invitation link');
  await expectRefused(await arrive(posingAsLead, await invite()), 'address has an account');

  await expectMember(await arrive(fromEntra('new'), await invite()), 'new@tenant.test');
  await expectMember(await arrive(fromEntra('new')), 'new@tenant.test');

  const email = 'verified@example.test';
  await invite(email);
  await expectMember(await arrive(fromEntra('verified', { email, xms_edov: true })), email);

  const member = await addMember(lead, project, 'member', ['annotator']);
  await connect(await browserOf(fromEntra('member')), member);
  await expectMember(await arrive(fromEntra('member')), 'member@example.test');
});

test('whoever cancels at the provider is back where they began, and the log has each cause', async ({
  lab,
}) => {
  const { lead, invite, browserOf, arrive } = lab;
  const person = { ...fromEntra('new'), cancels: true };
  const link = await invite();
  const page = await arrive(person, link);
  await expectRefused(page, 'Single sign-on was cancelled');
  expect(new URL(page.url()).pathname).toBe(link);
  await expect.poll(lab.log).toContain('"cause":"access_denied"');
  person.cancels = false;
  await ready(page);
  await page.getByRole('button', BUTTON).click();
  await expectMember(page, 'new@tenant.test');

  const own = await browserOf({ ...fromEntra('lead'), cancels: true });
  await shareSession(own.context(), lead);
  await visit(own, '/account');
  await own.getByLabel('Your Faultline password').fill(PASSWORD);
  await own.getByRole('button', BUTTON).click();
  await expect(own.getByText('Single sign-on was cancelled')).toBeVisible();
  await expect(own).toHaveURL(/\/account/);

  lab.stopProvider();
  await expectRefused(await arrive(person), 'Single sign-on failed');
  await expect.poll(lab.log).toContain('ECONNREFUSED');
});
