import { expect, type Page } from '@playwright/test';
import { firstLead } from '@/test/support/api-client';
import { shareSession } from '@/test/support/browser-session';
import { taskProcesses } from '@/test/support/faults';
import { startServer, type Server } from '@/test/support/server';
import { expectAccessible, ready, visit } from './support/pages';
import { freshInstallTest } from './support/server';

const test = freshInstallTest.extend({
  server: async ({ browserName: _browserName }, provide) => {
    const server = await startServer({ env: { FAULTLINE_TASK_PROCESSES: '1' } });
    await provide(server);
    await server.stop();
  },
});
test.skip(Boolean(process.env.E2E_DEV), 'The development server has no task processes.');

const signOn = (page: Page) => page.getByText('Working…');

/** Stops the server's task process, sees the sign that `act` brings, then sends it the signal. */
async function waitThrough(
  page: Page,
  server: Server,
  signal: 'SIGCONT' | 'SIGKILL',
  act: () => Promise<unknown>,
) {
  // Or the signal would meet a task that the last page asked for.
  await page.waitForLoadState('networkidle');
  await expect(signOn(page)).toBeHidden();
  const [pid] = taskProcesses(server);
  process.kill(pid!, 'SIGSTOP');
  try {
    await act();
    await expect(signOn(page)).toBeVisible();
  } finally {
    process.kill(pid!, signal);
  }
  await expect(signOn(page)).toBeHidden();
  await page.waitForTimeout(500);
}

test('a page says that it is working, and why it was stopped', async ({
  page,
  context,
  server,
}) => {
  test.slow();
  const lead = await firstLead(server);
  await shareSession(context, lead);
  const { slug } = await lead.call('POST /demo-projects', {});
  const open = (place: string) => page.goto(`/p/${slug}/${place}`, { waitUntil: 'commit' });
  const link = (name: string) => page.getByRole('link', { name, exact: true }).first();
  const heading = page.getByRole('heading', { level: 1 });
  const ended = /The process doing this ended/;

  await test.step('the first load', async () => {
    await waitThrough(page, server, 'SIGCONT', () => open('runs'));
    await expect(heading).toHaveText('Runs');
    await waitThrough(page, server, 'SIGCONT', () => open('agreement'));
    await ready(page);
    await expect(heading).toHaveText('Agreement');
  });

  await test.step('a navigation', async () => {
    await waitThrough(page, server, 'SIGCONT', async () => {
      await page.locator('a[href*="/agreement/classes"]').click();
      await expect(signOn(page)).toBeVisible();
      await expectAccessible(page);
    });
    await expect(page).toHaveURL(/classes/);
  });

  await test.step('a download', async () => {
    await visit(page, `/p/${slug}/runs`);
    const saved = page.waitForEvent('download');
    await waitThrough(page, server, 'SIGCONT', () => link('Download CSV').click());
    expect((await saved).suggestedFilename()).toMatch(/\.csv$/);
    await waitThrough(page, server, 'SIGKILL', () => link('Download CSV').click());
    await expect(page.getByRole('alert').filter({ hasText: ended })).toBeVisible();
  });

  await test.step('a first load whose task is stopped', async () => {
    await visit(page, `/p/${slug}/runs`);
    await waitThrough(page, server, 'SIGKILL', () => open('dashboard'));
    await expect(page.getByText(ended)).toBeVisible();
    await page.getByRole('button', { name: 'Try again' }).click();
    await expect(heading).toHaveText('Dashboard');
  });

  await test.step('a navigation whose task is stopped', async () => {
    await ready(page);
    await waitThrough(page, server, 'SIGKILL', () => link('Runs').click());
    await expect(page.getByText(ended)).toBeVisible();
  });
});
