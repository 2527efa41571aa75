import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { expect, test, type Page } from '@playwright/test';
import type { Role } from '@/lib/core/protocol/permissions';
import { withDatabase } from '@/lib/server/platform/database/open-database';
import { REFUND_STEPS } from '@/test/support/live';
import { seedProject } from '@/test/support/seed';
import { exportSpans, refundSpans } from '@/test/support/spans';
import { expectAccessible, signInAs, visit } from './support/pages';

/** Opens the live page as a lead, and makes a token there for a harness. */
async function connect(page: Page, ...roles: Role[]) {
  const project = await withDatabase(() => seedProject({}, 'Live'));
  await signInAs(page, project, 'lead', ...roles);
  await visit(page, `/p/${project.slug}/live`);
  await expect(page.getByText('No run is open.')).toBeVisible();
  await page.getByLabel('Token name').fill('Harness');
  await page.getByRole('button', { name: 'Create token' }).click();
  const headers = { authorization: `Bearer ${await page.getByLabel('New token').inputValue()}` };
  const root = new URL(`/api/v1/projects/${project.slug}`, page.url()).href;
  async function send(path: string, input: object) {
    const body = JSON.stringify(input);
    const reply = await fetch(`${root}/live-runs${path}`, { method: 'POST', headers, body });
    expect(reply.status, await reply.text()).toBe(200);
  }
  return { root, headers, send };
}

test('a lead watches a warning arrive on a live run, and the run being frozen', async ({
  page,
}) => {
  const { send } = await connect(page);
  const id = 'refunds/run 1';
  const run = `/${encodeURIComponent(id)}`;
  await send('', { id, task: 'Refund order 4821' });
  await send(`${run}/steps`, { steps: REFUND_STEPS.slice(0, 2) });
  const open = page.getByRole('table', { name: 'Open runs' });
  await expect(open).toContainText('No step is suspect');

  await send(`${run}/steps`, { steps: REFUND_STEPS.slice(2, 3) });
  await expect(open).toContainText('Step 2, confidence 0.2');
  await expectAccessible(page);

  await open.getByRole('link', { name: id }).click();
  await expect(page.getByRole('article', { name: 'Step 2' })).toContainText('Suspect');
  await send(`${run}/steps`, { steps: REFUND_STEPS.slice(3) });
  await expect(page.getByText('Step 2, confidence 0.8')).toBeVisible();
  await expect(page.getByRole('article', { name: 'Step 4' })).toContainText('has been processed');

  await send(`${run}/close`, { outcome: 'failed' });
  await expect(page.getByRole('link', { name: 'Read the frozen run' })).toHaveAttribute(
    'href',
    /\/runs\/[0-9a-f]{32}$/,
  );
  await expectAccessible(page);
});

test('a lead who annotates is asked before the warning on a trace is shown', async ({ page }) => {
  const { root, headers } = await connect(page, 'annotator');
  const exporter = new OTLPTraceExporter({
    url: `${root}/otlp/v1/traces`,
    headers,
    timeoutMillis: test.info().timeout,
  });
  await exportSpans(exporter, refundSpans());
  const open = page.getByRole('table', { name: 'Open runs' });
  await expect(open).toContainText('Hidden, to keep you blind');
  // The page only polls, so it is the worker that reads the trace.
  await expect(open).toContainText('Please refund order 4821.');
  await expect(open).not.toContainText('catching up');

  await page.getByRole('button', { name: 'Show the warning' }).click();
  await page.getByRole('button', { name: 'Stay blind' }).click();
  await expect(open).toContainText('Hidden, to keep you blind');
  await page.getByRole('button', { name: 'Show the warning' }).click();
  await page.getByRole('button', { name: 'Open anyway' }).click();
  await expect(open).toContainText('Step 2, confidence 0.8');
});
