import { expect, test } from '@playwright/test';
import { withDatabase } from '@/lib/server/platform/with-database';
import { PASSWORD, signIn } from '@/test/support/api-client';
import { seedProject } from '@/test/support/seed';
import { ready, signInAs, visit } from './support/pages';

test('changing a password ends other sign-ins, and a token works until revoked', async ({
  page,
  request,
}) => {
  const project = await withDatabase(() => seedProject());
  const { email } = await signInAs(page, project, 'annotator');
  const elsewhere = await signIn(process.env.E2E_BASE_URL!, email);
  expect((await elsewhere.send('GET /me', {})).status).toBe(200);

  await visit(page, '/account');
  await page.getByLabel('Current password').fill(PASSWORD);
  await page.getByLabel('New password').fill('another long password');
  await page.getByRole('button', { name: 'Set password' }).click();
  await expect(page.getByText('Your password has been changed.')).toBeVisible();
  expect((await elsewhere.send('GET /me', {})).status).toBe(401);

  await ready(page);
  await page.getByLabel('Token name').fill('script');
  await page.getByRole('button', { name: 'Create token' }).click();
  const headers = { authorization: `Bearer ${await page.getByLabel('New token').inputValue()}` };
  expect(await (await request.get('/api/v1/me', { headers })).json()).toMatchObject({ email });
  await page.getByRole('button', { name: 'Revoke' }).click();
  await expect(page.getByRole('button', { name: 'Revoke' })).toBeHidden();
  expect((await request.get('/api/v1/me', { headers })).status()).toBe(401);
});

test('signing in leads back to the page that was asked for', async ({ page, context }) => {
  const project = await withDatabase(() => seedProject());
  const { email } = await signInAs(page, project, 'annotator');
  await context.clearCookies();
  await visit(page, `/p/${project.slug}/reviews`);
  await page.getByLabel('E-mail').fill(email);
  await page.getByLabel('Password').fill('not the password');
  await page.getByRole('button', { name: 'Sign in' }).click();
  await expect(page.getByText('do not match')).toBeVisible();
  await page.getByLabel('Password').fill(PASSWORD);
  await page.getByRole('button', { name: 'Sign in' }).click();
  await expect(page.getByRole('heading', { name: 'My reviews' })).toBeVisible();
});
