import { expect } from '@playwright/test';
import { firstLead } from '@/test/support/api-client';
import { shareSession } from '@/test/support/browser-session';
import { chats, startImport } from '@/test/support/campaign';
import { withoutWorker } from '@/test/support/faults';
import { toolSpan } from '@/test/support/spans';
import { expectAccessible, visit } from './support/pages';
import { freshInstallTest as test } from './support/server';

test('pages that wait for the worker say when there is none, and carry on when it is back', async ({
  page,
  context,
  server,
}) => {
  const lead = await firstLead(server);
  await shareSession(context, lead);
  const { slug: project } = await lead.call('POST /projects', { name: 'Waiting' });
  const notice = page.getByRole('status').filter({ hasText: 'No worker is running.' });

  await withoutWorker(server, async () => {
    const { id } = await startImport(lead, project, chats(2));
    const spans = [toolSpan('a'.repeat(32), 1)];
    const data = { resourceSpans: [{ scopeSpans: [{ spans }] }] };
    const { token } = await lead.call('POST /projects/{project}/tokens', { project, name: 'Mine' });
    const headers = { authorization: `Bearer ${token}` };
    await page.request.post(`/api/v1/projects/${project}/otlp/v1/traces`, { data, headers });
    for (const place of ['live', 'insights', `import/${id}`]) {
      await visit(page, `/p/${project}/${place}`);
      await page.waitForTimeout(1500);
      await expect(notice).toContainText('faultline worker');
    }
    await expectAccessible(page);
  });
  await expect(notice).toBeHidden({ timeout: 60_000 });
});
