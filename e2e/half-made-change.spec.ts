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
  await visit(page, `/p/${project}/agreement`);
  await expect(notice).toBeVisible();
  await expectAccessible(page);

  await pause.resume();
  await change;
  await visit(page, `/p/${project}/agreement`);
  await expect(notice).toBeHidden();
});
