import { expect } from '@playwright/test';
import { firstLead } from '@/test/support/api-client';
import { shareSession } from '@/test/support/browser-session';
import { databaseUrl, pauseWrites } from '@/test/support/faults';
import { expectAccessible, visit } from './support/pages';
import { freshInstallTest as test } from './support/server';

test('a page of figures says that a change is half made', async ({ page, context, server }) => {
  const lead = await firstLead(server);
  await shareSession(context, lead);
  const { slug: project } = await lead.call('POST /demo-projects', {});
  const notice = page.getByText('has reached only some of its runs');

  const pause = await pauseWrites(await databaseUrl(server.data), 'DELETE', {
    LargeChange: 'TRUE',
  });
  const policy = { tolerance: 5 };
  const change = lead.call('PATCH /projects/{project}/policy', { project, policy });
  await expect.poll(pause.held, { timeout: 30_000 }).toBe(1);
  for (const place of ['runs', 'releases', 'manage/batches', 'agreement']) {
    await visit(page, `/p/${project}/${place}`);
    await expect(notice).toBeVisible();
  }
  await expectAccessible(page);

  await pause.resume();
  await change;
  await visit(page, `/p/${project}/agreement`);
  await expect(notice).toBeHidden();
});

test('a policy that is being saved offers no way to take it back', async ({
  page,
  context,
  server,
}) => {
  const lead = await firstLead(server);
  await shareSession(context, lead);
  const { slug: project } = await lead.call('POST /demo-projects', {});
  await visit(page, `/p/${project}/manage/policy`);
  await page.getByLabel('Reviewers per run').fill('3');
  await page.getByRole('button', { name: 'Preview the change' }).click();
  const keep = page.getByRole('button', { name: 'Keep editing' });
  await expect(keep).toBeEnabled();

  const pause = await pauseWrites(await databaseUrl(server.data), 'DELETE', {
    LargeChange: 'TRUE',
  });
  await page.getByRole('button', { name: 'Save policy' }).click();
  await expect.poll(pause.held, { timeout: 30_000 }).toBe(1);
  await expect(keep).toBeDisabled();
  await pause.resume();
  await expect(keep).toBeHidden();
});
