import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, test } from '@playwright/test';
import Provider from 'oidc-provider';
import { addMember, firstLead, PASSWORD } from '@/test/support/api-client';
import { shareSession } from '@/test/support/browser-session';
import { startServer } from '@/test/support/server';
import { visit } from './support/pages';

const CLIENT = { client_id: 'faultline', client_secret: 'a secret for this test' };

test('single sign-on admits invited people only', async ({ browser }) => {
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

  // A real provider, whose login page is replaced by signing in whoever `atProvider` names.
  let atProvider = '';
  const provider = new Provider(issuer, {
    clients: [{ ...CLIENT, redirect_uris: [`${server.url}/api/auth/callback/oidc`] }],
    claims: { email: ['email', 'email_verified'], profile: ['name'] },
    features: { devInteractions: { enabled: false } },
    findAccount: (_, sub) => ({
      accountId: sub,
      claims: () => ({
        sub,
        name: sub,
        email: `${sub}@example.test`,
        email_verified: sub !== 'unverified',
      }),
    }),
  });
  const answer = provider.callback();
  http.on('request', async (request, response) => {
    if (!request.url?.startsWith('/interaction/')) return answer(request, response);
    const grant = new provider.Grant({ accountId: atProvider, clientId: CLIENT.client_id });
    grant.addOIDCScope('openid email profile');
    const result = { login: { accountId: atProvider }, consent: { grantId: await grant.save() } };
    return provider.interactionFinished(request, response, result);
  });

  async function arrive(name: string) {
    atProvider = name;
    const page = await (await browser.newContext({ baseURL: server.url })).newPage();
    await visit(page, '/sign-in');
    await page.getByRole('button', { name: 'Continue with Lab account' }).click();
    return page;
  }

  try {
    const lead = await firstLead(server);
    const { slug: project } = await lead.call('POST /projects', { name: 'Pilot' });
    for (const name of ['invited', 'unverified']) {
      const invitation = { project, roles: ['annotator' as const], email: `${name}@example.test` };
      await lead.call('POST /projects/{project}/invitations', invitation);
    }

    for (const name of ['stranger', 'unverified']) {
      const page = await arrive(name);
      await expect(
        page.getByText('no invitation names your verified e-mail address'),
      ).toBeVisible();
      expect((await page.request.get('/api/v1/me')).status()).toBe(401);
    }
    for (const time of ['first', 'second']) {
      const page = await arrive('invited');
      await expect(page.getByRole('link', { name: /Pilot.*annotator/ }), time).toBeVisible();
    }

    // An address that its holder changed to is connected only from their own sign-in.
    const member = await addMember(lead, project, 'member', ['annotator']);
    await member.call('PATCH /me', { email: 'moved@example.test', current: PASSWORD });
    const page = await arrive('moved');
    await expect(page.getByText('connect single sign-on on your account page')).toBeVisible();
    await shareSession(page.context(), member);
    await visit(page, '/account');
    await page.getByRole('button', { name: 'Continue with Lab account' }).click();
    await expect(page.getByText('This comes from single sign-on.')).toBeVisible();
    await expect(page.getByLabel('E-mail')).toBeDisabled();
  } finally {
    await server.stop();
    http.closeAllConnections();
    http.close();
  }
});
