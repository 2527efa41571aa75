import { expect, test } from '@playwright/test';
import { withDatabase } from '@/lib/server/platform/database/open-database';
import { chatRun } from '@/test/support/chat-runs';
import { seedProject } from '@/test/support/seed';
import { expectAccessible, signInAs, visit } from './support/pages';

test('a lead checks a sample of where labels land, imports them and undoes the import', async ({
  page,
}) => {
  const project = await withDatabase(() => seedProject({}, 'Undo an import'));
  await signInAs(page, project, 'lead', 'annotator');
  await visit(page, `/p/${project.slug}/import`);
  const names = Array.from({ length: 7 }, (_, index) => `run-${index}`);
  const file = (name: string, lines: string[]) => ({
    name,
    mimeType: 'text/plain',
    buffer: Buffer.from(lines.join('\n')),
  });
  await page.getByLabel('Files', { exact: true }).setInputFiles([
    file(
      'runs.jsonl',
      names.map((name) => JSON.stringify(chatRun(name))),
    ),
    file('labels.csv', ['run,annotator,step', ...names.map((name) => `${name},annotator-1,2`)]),
  ]);
  await page.getByRole('radio', { name: 'From 0' }).click();
  await page.getByRole('button', { name: 'Show up to 5 runs' }).click();
  await page.getByRole('button', { name: 'Open anyway' }).click();
  await expect(page.getByRole('row', { name: /annotator-1 3/ })).toHaveCount(5);
  await expect(page.getByText('2 rows on runs that are still to be reviewed')).toBeVisible();

  await page.getByRole('button', { name: 'Import 7 runs and 7 labels' }).click();
  await page.getByRole('button', { name: 'Undo import' }).click();
  await expect(page.getByRole('region', { name: 'What goes' })).toContainText(
    '7 labels from Spreadsheet: annotator-1',
  );
  await expectAccessible(page);
  await page.getByRole('dialog').getByRole('button', { name: 'Undo import' }).click();
  await expect(page.getByText('This import was undone')).toBeVisible();
});
