import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from '@playwright/test';
import { chats } from '@/test/support/campaign';
import { deskEpisode } from '@/test/support/unknown-format';
import { expectAccessible, visit } from './support/pages';
import { freshInstallTest as test } from './support/server';

function folderOf(name: string, files: Record<string, string>) {
  const folder = test.info().outputPath(name);
  mkdirSync(folder, { recursive: true });
  for (const [file, text] of Object.entries(files)) writeFileSync(path.join(folder, file), text);
  return folder;
}

test('goes from a command, or a folder, to Insights and on to dual review', async ({
  page,
  server,
}) => {
  const { stdout } = await server.cli('open', folderOf('monday', { 'runs.jsonl': chats(2) }));
  await page.goto(stdout.trim());
  await expect(page).toHaveURL('/p/monday/insights');

  await visit(page, '/');
  await expect(page.getByText('Your account has no password yet')).toBeVisible();
  await expectAccessible(page);
  const choose = (folder: string) =>
    page.getByLabel('Folder', { exact: true }).setInputFiles(folder);
  await choose(folderOf('notes', { 'notes.txt': 'Run again on Monday.' }));
  await expect(page.getByText('There are no runs in these files')).toBeVisible();

  await choose(folderOf('tuesday', { 'runs.jsonl': chats(3), 'cut.json': '{"messages": [{"ro' }));
  await expect(page).toHaveURL(/\/p\/tuesday\/insights/);
  await expect(page.getByText('Added 3 runs.')).toBeVisible();
  await expect(page.getByRole('list', { name: 'Rejected' })).toContainText('cut.json');

  await visit(page, '/');
  await expect(page.getByRole('link', { name: /Exploratory/ })).toHaveCount(2);
  await visit(page, '/p/tuesday/runs');
  await expect(page.getByRole('cell', { name: 'Included' })).toHaveCount(3);
  await expect(page.getByRole('combobox', { name: 'State' })).toContainText('Included (3)');
  await visit(page, '/p/tuesday/manage/batches');
  await expect(page.getByRole('heading', { name: 'This project is exploratory' })).toBeVisible();

  await visit(page, '/p/tuesday/manage/project');
  await page.getByRole('button', { name: 'See what would change' }).click();
  await expect(page.getByRole('row', { name: /Owner/ })).toContainText('3 runs0 runs');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Start dual review' }).click();
  await expect(page.getByRole('link', { name: 'Track', exact: true })).toBeVisible();

  await visit(page, '/');
  await choose(folderOf('desk', { 'desk.json': JSON.stringify([deskEpisode('a')]) }));
  await page.getByRole('button', { name: 'Map the format' }).click();
  await page.getByRole('button', { name: 'Preview with this mapping' }).click();
  await expect(page.getByRole('region', { name: 'The first run' })).toContainText('find_card');
});
