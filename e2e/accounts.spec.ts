import { expect, test, type Page } from '@playwright/test';
import { withDatabase } from '@/lib/server/platform/database/open-database';
import { apiClient, PASSWORD, signIn } from '@/test/support/api-client';
import { seedProject } from '@/test/support/seed';
import { expectAccessible, ready, signInAs, visit } from './support/pages';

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
  await page.getByRole('dialog').getByRole('button', { name: 'Revoke' }).click();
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

/** A client with a copy of the page's cookies as they are at this moment. */
async function copyOfCookies(page: Page) {
  const cookies = (await page.context().cookies()).map(({ name, value }) => `${name}=${value}`);
  return apiClient(process.env.E2E_BASE_URL!, cookies.join('; '));
}

test('signing out ends every copy of the cookie, and no other sign-in', async ({ page }) => {
  const { email } = await signInAs(page, await withDatabase(() => seedProject()), 'annotator');
  const phone = await signIn(process.env.E2E_BASE_URL!, email);
  await visit(page, '/');
  // A renewal gives the same sign-in a second cookie, and both must end.
  const issued = await copyOfCookies(page);
  await page.request.get('/api/auth/session');
  const renewed = await copyOfCookies(page);
  expect(renewed.cookie).not.toBe(issued.cookie);

  await page.route('**/api/auth/signout', (route) => route.fulfill({ status: 503, json: {} }), {
    times: 1,
  });
  await page.getByRole('button', { name: 'Sign out' }).click();
  await expect(page.getByText('you are still signed in')).toBeVisible();
  for (const copy of [issued, renewed]) expect((await copy.send('GET /me', {})).status).toBe(200);

  await page.getByRole('button', { name: 'Sign out' }).click();
  await expect(page.getByRole('heading', { name: 'Sign in' })).toBeVisible();
  for (const copy of [issued, renewed]) expect((await copy.send('GET /me', {})).status).toBe(401);
  const renewal = await fetch(`${issued.url}/api/auth/session`, {
    headers: { cookie: issued.cookie },
  });
  expect(renewal.headers.getSetCookie().join()).toContain('session-token=;');
  expect((await phone.send('GET /me', {})).status).toBe(200);
});

test('a person changes their name, and with their password their address', async ({ page }) => {
  const { email } = await signInAs(page, await withDatabase(() => seedProject()), 'annotator');
  const save = () => page.getByRole('button', { name: 'Save' }).click();
  await visit(page, '/account');
  await page.getByLabel('Name', { exact: true }).fill('New name');
  await page.getByLabel('E-mail').fill(`new-${email}`);
  await page.getByLabel('Your password').fill('not the password');
  await save();
  await expect(page.getByText('That is not your current password.')).toBeVisible();
  await expectAccessible(page);
  await page.getByLabel('Your password').fill(PASSWORD);
  await save();
  await expect(page.getByRole('link', { name: 'New name' })).toBeVisible();
  const again = await signIn(process.env.E2E_BASE_URL!, `new-${email}`);
  expect(await again.call('GET /me', {})).toMatchObject({ name: 'New name' });
});

test("a lead revokes another lead's project token", async ({ page }) => {
  const project = await withDatabase(() => seedProject());
  const maker = await signInAs(page, project, 'lead');
  await page.request.post(`/api/v1/projects/${project.slug}/tokens`, { data: { name: 'harness' } });
  await signInAs(page, project, 'lead');
  await visit(page, `/p/${project.slug}/live`);
  const row = page.getByRole('listitem').filter({ hasText: `made by ${maker.name}` });
  await row.getByRole('button', { name: 'Revoke' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Revoke' }).click();
  await expect(row).toBeHidden();
});
