import { expect, test, type Page } from '@playwright/test';
import { DEFAULT_TAXONOMY } from '@/lib/core/labels/taxonomy-presets';
import { withDatabase } from '@/lib/server/platform/database/open-database';
import { plainSteps, seedProject, seedRun } from '@/test/support/seed';
import { seedReviewedRun } from '@/test/support/team';
import { expectAccessible, press, ready, signInAs, visit } from './support/pages';

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });

/** Six failed runs in two benchmarks, a successful one, and one with an imported label at step 4. */
async function openAsLead(page: Page, path: string) {
  const project = await withDatabase(async () => {
    const made = await seedProject({}, 'Planning');
    for (let n = 1; n <= 6; n++) {
      const benchmark = n <= 4 ? 'retail' : 'airline';
      await seedRun(made, { sourceId: `failed-${n}`, benchmark, steps: plainSteps(5 * n) });
    }
    await seedRun(made, { sourceId: 'success', outcome: 'succeeded' });
    await seedReviewedRun(made, [4], { sourceId: 'labelled' });
    return made;
  });
  await signInAs(page, project, 'lead');
  await visit(page, `/p/${project.slug}/${path}`);
  return { project, base: `/p/${project.slug}` };
}

test.beforeEach(() => test.slow());

test('a lead filters and searches runs, excludes one, and finds that in its log', async ({
  page,
}) => {
  await openAsLead(page, 'runs');
  await page.getByLabel('Benchmark').selectOption('retail');
  await page.getByRole('searchbox').fill('"message 17"');
  await press(page, 'Enter');
  await expect(page).toHaveURL(/benchmark=retail&q=/);
  await page.reload();
  await ready(page);
  await expect(page.locator('tbody tr')).toHaveText([/failed-4.*Step 17/]);
  await expectAccessible(page);

  await page.getByLabel('Select run failed-4').check();
  await button(page, 'Exclude').click();
  await page.getByLabel('Reason').fill('The grader crashed.');
  await page.getByRole('dialog').getByRole('button', { name: 'Exclude' }).click();
  await expect(page.getByText('1 run excluded.')).toBeVisible();
  await expect(page.getByRole('cell', { name: 'Excluded' })).toBeVisible();

  await page.getByRole('link', { name: 'failed-4' }).click();
  await expect(page).toHaveURL(/step=17/);
  await page.getByRole('link', { name: 'Audit log of this run' }).click();
  await expect(page.locator('tbody tr').first()).toContainText('opened the run');
  await expect(page.locator('tbody tr').last()).toContainText('excluded');
  await expectAccessible(page);
});

test('a lead previews and draws a stratified batch, which becomes the whole queue', async ({
  page,
}) => {
  const { base } = await openAsLead(page, 'manage/batches');
  await button(page, 'Draw a batch').click();
  await page.getByLabel('Name').fill('Pilot');
  await page.getByLabel('Runs to draw').fill('4');
  await page.getByLabel('Controls').fill('25');
  await page.getByRole('checkbox', { name: 'Benchmark' }).check();
  await expect(page.getByRole('row', { name: 'retail 4 2' })).toBeVisible();
  await expect(page.getByText('5 runs, 10 reviews')).toBeVisible();
  await expectAccessible(page);
  await button(page, 'Draw and queue').click();
  await expect(page.getByText('0 of 5 runs fully reviewed')).toBeVisible();

  await visit(page, `${base}/runs?state=open`);
  await expect(page.locator('tbody tr')).toHaveText(Array(5).fill(/Pilot/));
});

test('a stale edit of the guideline is kept, and an annotator confirms what changed', async ({
  page,
  browser,
}) => {
  const { project, base } = await openAsLead(page, 'guideline/edit');
  await page.getByLabel('Guideline text').fill('Mark the action.');
  await button(page, 'AgentRx').click();
  await page.getByLabel('What changed').fill('Shorter');
  const other = {
    baseVersion: 1,
    text: 'Mark the result.',
    taxonomy: DEFAULT_TAXONOMY,
    note: 'Other',
  };
  await page.request.post(`/api/v1/projects/${project.slug}/guideline`, { data: other });

  await button(page, 'Publish version 2').click();
  await expect(page.getByText('the guideline is now at version 2')).toBeVisible();
  await expect(button(page, 'Publish version 3')).toBeDisabled();
  await button(page, 'I have carried them over').click();
  await expectAccessible(page);

  const reader = await browser.newPage();
  await signInAs(reader, project, 'annotator');
  await visit(reader, `${base}/guideline`);
  await button(reader, 'I have read version 2').click();
  await expect(button(reader, 'I have read version 2')).toBeHidden();

  await button(page, 'Publish version 3').click();
  await expect(page.getByText('Taxonomy: AgentRx').last()).toBeVisible();
  await expectAccessible(page);

  await visit(reader, `${base}/guideline`);
  await expect(reader.locator('ins').first()).toHaveText('action');
  await button(reader, 'I have read version 3').click();
  await expect(reader.getByText('What changed since version 2')).toBeHidden();
  await reader.close();
});

test('an annotator trains with feedback and is held at the pass mark', async ({
  page,
  browser,
}) => {
  const { project, base } = await openAsLead(page, 'manage/calibration?purpose=corpus');
  await page.getByLabel('Select run labelled').check();
  await button(page, 'Use for training').click();
  await expect(page.getByText('1 run added to the training round.')).toBeVisible();
  await page.getByLabel('Pass mark').fill('80');
  await button(page, 'Save').click();
  await expect(page.getByText('Saved')).toBeVisible();

  const trainee = await browser.newPage();
  await signInAs(trainee, project, 'annotator');
  await visit(trainee, `${base}/review`);
  await button(trainee, 'Start').click();
  await expect(trainee.getByLabel('What should have happened')).toBeVisible();
  await press(trainee, 'j', 'd', '3', '+', 'w');
  await trainee.keyboard.type('Read the order again.');
  await press(trainee, 'Control+Enter');
  await expect(trainee.getByText('differs from the trusted label')).toBeVisible();
  await button(trainee, 'Next run').click();
  await expect(trainee.getByText('You matched 0 of 1 training run')).toBeVisible();
  await trainee.close();

  await visit(page, `${base}/manage/calibration`);
  await expect(page.getByRole('row', { name: /Under the pass mark 1 of 1 0 of 1/ })).toBeVisible();
  await expectAccessible(page);
});
