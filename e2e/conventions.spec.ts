import { expect, test, type Page } from '@playwright/test';
import { withDatabase } from '@/lib/server/platform/database/open-database';
import { decisive, seedReview } from '@/test/support/seed';
import { openForm } from './support/answer-form';
import {
  expectAccessible,
  expectDistinctKeys,
  press,
  ready,
  signInAs,
  visit,
} from './support/pages';

const step = (page: Page, number: number) => page.locator(`[data-step="${number}"]:visible`);
const comments = (page: Page, number: number) =>
  page.getByRole('group', { name: `Comments on step ${number}` });

test('alternatives and a comment reach the adjudicator, the ruling and the figures', async ({
  page,
}) => {
  const { project, run, form, submit } = await openForm(page, 'review');
  await expectDistinctKeys(page);
  await press(page, 'Shift+D');
  await expect(page.getByText('Mark the decisive step first')).toBeVisible();
  await press(page, 'j', 'd', 'j', 'j', 'Shift+D');
  await step(page, 5).hover();
  await step(page, 5).getByRole('button', { name: 'Alternative', exact: true }).click();
  await expect(form.getByRole('list', { name: 'Marked steps' })).toContainText(
    /Step 2.*Or step 4.*Or step 5/,
  );
  await form.getByTitle('Remove step 5').click();
  await step(page, 4).click();

  // Typed at once, these letters would otherwise be shortcuts.
  await press(page, 'Shift+C');
  await page.keyboard.type('x <b>unsure</b> dd');
  await expect(comments(page, 4).getByText('Saved', { exact: true })).toBeVisible();
  await expectAccessible(page);
  await press(page, 'Escape', '2', '+', 'w');
  await page.keyboard.type('Check first.');
  expect(await submit()).toMatchObject({ verdict: 'decisive', steps: [2], alternatives: [4] });

  await withDatabase(() => seedReview(project, run, 'Other', decisive(4)));
  await signInAs(page, project, 'adjudicator');
  await visit(page, `/p/${project.slug}/agreement`);
  await expect(page.getByRole('region', { name: 'Lenient agreement' })).toContainText(
    /Same turn0\.0%.*With alternatives100\.0%/,
  );

  await visit(page, `/p/${project.slug}/adjudicate/rule`);
  await expect(page.getByText('Comments from others')).toContainText('Step 4');
  await expect(comments(page, 4)).toContainText(/Reviewer [AB]: x <b>unsure<\/b> dd/);
  await expect(page.getByText('As defensible:')).toBeVisible();
  await ready(page);
  await expectDistinctKeys(page);
  await step(page, 4).click();
  await press(page, 'd', 'k', 'k', 'Shift+D');
  await expect(page.getByRole('list', { name: 'Marked steps' })).toContainText(/Step 4.*Or step 2/);
});

test('a comment outlasts a dropped connection and a reload', async ({ page }) => {
  await openForm(page, 'review');
  await page.route('**/comments', (route) =>
    route.request().method() === 'PUT' ? route.abort() : route.continue(),
  );
  await press(page, 'Shift+C');
  await page.keyboard.type('written offline');
  await expect(page.getByText('Kept in this browser', { exact: true })).toBeVisible();
  await page.reload();
  await expect(comments(page, 1)).toContainText('You: written offline');

  const saved = page.waitForResponse((reply) => reply.url().endsWith('/comments') && reply.ok());
  await page.unroute('**/comments');
  await saved;
  await page.evaluate(() => localStorage.clear());
  await page.reload();
  await expect(comments(page, 1)).toContainText('You: written offline');
});

test('a lead reads why a run was skipped, and its note only after opening the labels', async ({
  page,
}) => {
  const { project } = await openForm(page, 'review');
  const ask = page.getByRole('button', { name: 'Say why you are putting this run back' });
  await ask.click();
  await page.getByLabel('It does not display properly').check();
  await page.getByLabel('Note (optional)').fill('Step 4 is blank.');
  await press(page, 'Escape');
  await ask.click();
  await expect(page.getByLabel('Note (optional)')).toHaveValue('Step 4 is blank.');
  await page.getByRole('button', { name: 'Skip the run' }).click();
  await expect(page.getByText('Only runs that you skipped are left')).toBeVisible();

  await signInAs(page, project, 'lead');
  const table = page.getByRole('table', { name: 'Why runs were skipped' });
  await visit(page, `/p/${project.slug}/dashboard`);
  await expect(table).toContainText(/It does not display properlyHidden until/);
  await table.getByRole('link').click();
  await ready(page);
  await page.getByRole('button', { name: 'Open labels' }).click();
  await expect(page.getByText('Nobody has labelled this run')).toBeVisible();
  await visit(page, `/p/${project.slug}/dashboard`);
  await expect(table).toContainText('Step 4 is blank.');
});
