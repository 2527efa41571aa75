import { readFile } from 'node:fs/promises';
import { expect, test } from '@playwright/test';
import { withDatabase } from '@/lib/server/platform/database/open-database';
import { decisive, plainSteps, seedProject, seedReview, seedRun } from '@/test/support/seed';
import { expectAccessible, signInAs, visit } from './support/pages';
import { cli } from './support/server';

test('a lead scores a release, opens a miss with both steps marked, and spot-checks it', async ({
  page,
}) => {
  test.slow();
  const seeded = await withDatabase(async () => {
    const project = await seedProject({}, 'Evaluation test');
    for (const step of [2, 3, 4]) {
      const run = await seedRun(project, {
        sourceId: `fails-at-${step}`,
        task: `Task ${step}`,
        steps: plainSteps(4),
      });
      for (const source of ['One', 'Two']) await seedReview(project, run, source, decisive(step));
    }
    return project;
  });
  const { slug } = seeded;
  const link = (name: string) => page.getByRole('link', { name, exact: true });
  await signInAs(page, seeded, 'lead');

  await page.goto(`/p/${slug}/evaluations`);
  await expect(link('Cut a release')).toBeVisible();
  await cli('release', '--project', slug, '--name', 'v1', '--out', test.info().outputPath('v1'));
  await visit(page, `/p/${slug}/evaluations`);
  await expectAccessible(page);
  const file = {
    name: 'mine.csv',
    mimeType: 'text/csv',
    buffer: Buffer.from('run,step\nfails-at-2,1\nfails-at-3,2\nfails-at-4,0\n'),
  };
  const predictions = page.getByLabel("Your own method's predictions");
  const start = page.getByRole('button', { name: 'Start evaluation' });
  await predictions.setInputFiles({ ...file, buffer: Buffer.from('no table') });
  await start.click();
  await expect(page.getByText('Cannot read the predictions')).toBeVisible();
  await predictions.setInputFiles(file);
  await expect(page.getByText('Cannot read the predictions')).toBeHidden();
  await page.getByText('More options').click();
  await page.getByLabel('Baseline').fill('mine');
  await start.click();
  await expect(page.getByText(/line 4.*tick "Steps count from 0"/)).toBeVisible();
  await expectAccessible(page);
  await page.getByLabel('Steps count from 0').check();
  await start.click();

  const lastStep = page
    .getByRole('table', { name: 'Leaderboard' })
    .getByRole('row', { name: /^last-step/ });
  await expect(lastStep).toContainText('33.3%', { timeout: 90_000 });
  await expect(page.getByRole('row', { name: /^mine/ })).toContainText('66.7%');
  await expectAccessible(page);
  const [report] = await Promise.all([
    page.waitForEvent('download'),
    link('Download the report as HTML').click(),
  ]);
  expect(await readFile(await report.path(), 'utf8')).toContain('<svg');

  await link('Comparisons').click();
  const [table] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: 'Download Against mine as LaTeX' }).click(),
  ]);
  expect(await readFile(await table.path(), 'utf8')).toContain('\\caption{Against mine.');
  await link('Leaderboard').click();

  await lastStep.getByRole('link', { name: '2', exact: true }).click();
  await link('fails-at-2').click();
  const run = page.getByRole('region', { name: 'Run', exact: true });
  await expect(run.getByText('Labelled', { exact: true }).first()).toBeVisible({ timeout: 60_000 });
  await expect(run.getByText('Predicted', { exact: true }).first()).toBeVisible();
  await expectAccessible(page);

  await link('Misses').click();
  await link('Agreed runs').click();
  await page.waitForURL(/agreed=1/);
  await page
    .getByRole('row', { name: /fails-at-2/ })
    .getByRole('button', { name: 'Spot-check' })
    .click();
  await expect(link('fails-at-2')).toBeHidden();
  await expect(link('fails-at-3')).toBeVisible();
});
