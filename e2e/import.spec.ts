import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test, type Page } from '@playwright/test';
import type { Role } from '@/lib/core/protocol/permissions';
import { withDatabase } from '@/lib/server/platform/database/open-database';
import { chatRun, whoAndWhenRun } from '@/test/support/chat-runs';
import { seedProject } from '@/test/support/seed';
import { expectAccessible, signInAs, visit } from './support/pages';

const TABLE = 'run;annotator;step\nferry;annotator-1;2\n';

async function openImportPage(page: Page, ...roles: Role[]) {
  const project = await withDatabase(() =>
    seedProject({ reviewers: 3 }, `Import as ${roles.join(' and ')}`),
  );
  await signInAs(page, project, ...roles);
  await visit(page, `/p/${project.slug}/import`);
}

function resultsFolder() {
  const folder = test.info().outputPath('results');
  const files = {
    'runs/ferry.json': JSON.stringify(whoAndWhenRun()),
    'runs/cut.json': '{"messages": [{"role": "us',
    'labels.csv': TABLE,
    'notes.txt': 'Run again on Monday.',
  };
  mkdirSync(path.join(folder, 'runs'), { recursive: true });
  for (const [name, text] of Object.entries(files)) writeFileSync(path.join(folder, name), text);
  return folder;
}

/** Drags from the desktop, which only the browser's own protocol can imitate. */
async function drop(page: Page, file: string) {
  const { x, y } = (await page.getByText('Drop files, folders or archives here').boundingBox())!;
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [file], dragOperationsMask: 1 };
  const send = (type: 'dragEnter' | 'dragOver' | 'drop') =>
    session.send('Input.dispatchDragEvent', { type, x: x + 5, y: y + 5, data });
  await send('dragEnter');
  // The browser delivers a drop only once the page has accepted the drag.
  await expect(async () => {
    await send('dragOver');
    await expect(page.getByRole('region', { name: 'Upload' })).toHaveClass(/border-accent/, {
      timeout: 500,
    });
  }).toPass();
  await send('drop');
}

test('a lead drops a folder, checks where its labels land, imports it and gets an original back', async ({
  page,
}) => {
  await openImportPage(page, 'lead', 'annotator');
  await drop(page, resultsFolder());

  await expect(page.getByText('Who&When · 1 file')).toBeVisible();
  await expect(page.getByRole('list', { name: 'Rejected' })).toContainText('results/runs/cut.json');
  await expect(page.getByRole('region', { name: 'The first run' })).toContainText(
    'winter timetable',
  );
  await expect(page.getByRole('button', { name: /^Import/ })).toBeDisabled();

  await page.getByRole('radio', { name: 'From 0' }).click();
  await page.getByRole('button', { name: 'Show label details' }).click();
  await expect(page.getByRole('table')).toHaveCount(0);
  await page.getByRole('button', { name: 'Open anyway' }).click();
  await expect(page.getByRole('row', { name: /ferry annotator-1 3 WebSurfer/ })).toBeVisible();
  await expectAccessible(page);

  await page.getByRole('button', { name: 'Import 1 run and 2 labels' }).click();
  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Download results/labels.csv' }).click();
  expect(readFileSync(await (await download).path(), 'utf8')).toBe(TABLE);
  await expectAccessible(page);

  await page.getByRole('link', { name: 'Import more' }).click();
  await expect(
    page.getByRole('row', { name: /results \(4 files\) 1 rejected 1 0 2/ }),
  ).toBeVisible();
  await expectAccessible(page);
});

test('a large upload arrives whole, its text stays text, and discarding it stores nothing', async ({
  page,
  baseURL,
}) => {
  await openImportPage(page, 'lead');
  const requested: string[] = [];
  page.on('request', (request) => requested.push(request.url()));
  const markup = `<img src="${baseURL}/from-trace"> ![shot](${baseURL}/from-trace)`;
  const runs = [
    { messages: [{ role: 'user', content: markup }] },
    chatRun('a', { note: 'x'.repeat(11e6) }),
    chatRun('b'),
  ];
  const buffer = Buffer.from(runs.map((run) => JSON.stringify(run)).join('\n'));
  await page
    .getByLabel('Files', { exact: true })
    .setInputFiles({ name: 'runs.jsonl', mimeType: 'text/plain', buffer });

  await expect(page.getByRole('button', { name: 'Import 3 runs' })).toBeEnabled();
  await expect(page.getByRole('region', { name: 'The first run' })).toContainText('<img src=');
  expect(requested.filter((url) => url.includes('from-trace'))).toEqual([]);

  await page.getByRole('button', { name: 'Discard' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Discard' }).click();
  await expect(page.getByText('Drop files, folders or archives here')).toBeVisible();
  await expect(page.getByText('Past imports')).toHaveCount(0);
});
