import { expect, test, type Page } from '@playwright/test';
import { withDatabase } from '@/lib/server/platform/database/open-database';
import { decisive, seedMember, seedProject, seedReview, seedRun } from '@/test/support/seed';
import { seedReviewedRun, seedRuling } from '@/test/support/team';
import { expectAccessible, press, ready, signInAs, visit } from './support/pages';

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const inDialog = (page: Page, name: string) =>
  page.getByRole('dialog').getByRole('button', { name, exact: true });

test.beforeEach(() => test.slow());

test('ticks outlast paging and Back, and a bulk action reports before and after', async ({
  page,
}) => {
  const project = await withDatabase(async () => {
    const made = await seedProject();
    for (let n = 1; n <= 5; n++) await seedRun(made, { sourceId: `failed-${n}` });
    return made;
  });
  await signInAs(page, project, 'lead');
  await visit(page, `/p/${project.slug}/runs?limit=2`);
  await expect(button(page, 'Exclude')).toBeDisabled();
  await page.getByLabel('Select run failed-1').check();
  await page.getByRole('link', { name: 'Next page' }).click();
  await page.getByLabel('Select run failed-3').check();
  await page.getByRole('link', { name: 'failed-4' }).click();
  await expect(page.getByRole('link', { name: 'Audit log of this run' })).toBeVisible();
  await page.goBack();
  await expect(page.getByText('2 selected of 5, 1 on other pages')).toBeVisible();

  await button(page, 'Exclude').click();
  await expect(page.getByText('2 runs will be excluded.')).toBeVisible();
  await page.getByLabel('Reason').fill('The grader crashed.');
  await inDialog(page, 'Exclude').click();
  await expect(page.getByText('2 runs excluded.')).toBeVisible();

  await button(page, 'Select all 5').click();
  await button(page, 'Queue').click();
  await expect(page.getByText('No run will be queued.')).toBeVisible();
  await expect(page.getByText('3 runs will stay unchanged: already queued')).toBeVisible();
  await expect(inDialog(page, 'Queue')).toBeDisabled();
  await expectAccessible(page);
  await page.getByLabel('Reviewers').selectOption('3');
  await inDialog(page, 'Queue').click();
  await expect(page.getByText('3 runs queued.')).toBeVisible();
  await expect(page.getByText('2 runs left unchanged: already excluded.')).toBeVisible();
});

test("Reopen asks first, can be taken back, and keeps a precedent's note", async ({ page }) => {
  const { project, run } = await withDatabase(async () => {
    const project = await seedProject();
    const run = await seedReviewedRun(project, [2, 8]);
    await seedRuling(project, run, decisive(4));
    return { project, run };
  });
  await signInAs(page, project, 'lead');
  await visit(page, `/p/${project.slug}/runs/${run.digest}`);
  await button(page, 'Pin as a precedent').click();
  await page.getByLabel('What it shows').fill('Repaired errors.');
  await inDialog(page, 'Pin').click();
  await expect(page.getByText('Precedent: Repaired errors.')).toBeVisible();

  await button(page, 'Reopen').click();
  await expect(page.getByRole('dialog')).toContainText(/Its note is kept.*Nobody can rule on it/);
  await inDialog(page, 'Cancel').click();
  await expect(page.getByText('Precedent: Repaired errors.')).toBeVisible();
  await button(page, 'Reopen').click();
  await inDialog(page, 'Reopen').click();
  await expect(page.getByText('Nobody can rule on this run yet.')).toBeVisible();

  await button(page, 'Take back').click();
  await expect(page.getByRole('dialog')).toContainText('until you pin it again');
  await inDialog(page, 'Take back').click();
  await button(page, 'Pin as a precedent').click();
  await expect(page.getByLabel('What it shows')).toHaveValue('Repaired errors.');
});

test('a request for another review says what it did, and can be withdrawn', async ({ page }) => {
  const project = await withDatabase(async () => {
    const made = await seedProject();
    await seedReviewedRun(made, [2, 8]);
    await seedMember(made, 'annotator');
    return made;
  });
  await signInAs(page, project, 'adjudicator');
  await visit(page, `/p/${project.slug}/adjudicate/rule`);
  await button(page, 'Ask for another review').click();
  await page.getByLabel('Note for whoever rules').fill('Was step 2 repaired?');
  await inDialog(page, 'Ask').click();
  await expect(page.getByRole('dialog')).toContainText('1 annotator can take it');
  await inDialog(page, 'Next dispute').click();
  await page.getByRole('link', { name: 'Back to the queue' }).click();
  await expect(page.getByText('Awaiting another review')).toBeVisible();
  await button(page, 'Withdraw request').click();
  await inDialog(page, 'Withdraw request').click();
  await expect(page.getByText('Awaiting another review')).toBeHidden();
});

test('a reviewer with nobody to confirm is told so, and their ruling stands', async ({ page }) => {
  const project = await withDatabase(() => seedProject({ consensus: true }));
  const { id } = await signInAs(page, project, 'lead', 'annotator');
  const run = await withDatabase(async () => {
    const run = await seedReviewedRun(project, [2]);
    await seedReview(project, run, { id } as never, decisive(8));
    return run;
  });
  await visit(page, `/p/${project.slug}/adjudicate/rule`);
  await expect(page.getByText('nobody else can confirm your ruling')).toBeVisible();
  await ready(page);
  await press(page, 'a');
  await page.getByLabel('Rationale').fill('It came first.');
  await press(page, 'Control+Enter');
  await expect(page.getByText('No more disputes for you')).toBeVisible();
  await visit(page, `/p/${project.slug}/runs/${run.digest}`);
  await expect(page.getByText('Ruling, by a reviewer, unconfirmed')).toBeVisible();
});

test('withdrawing an invitation and giving up the lead role ask first', async ({ page }) => {
  const project = await withDatabase(() => seedProject());
  await signInAs(page, project, 'lead', 'annotator');
  await page.request.post(`/api/v1/projects/${project.slug}/invitations`, {
    data: { roles: ['annotator'] },
  });
  await visit(page, `/p/${project.slug}/manage`);
  const lead = page.getByRole('table', { name: 'Members' }).getByRole('checkbox', { name: 'Lead' });
  await lead.click();
  await inDialog(page, 'Cancel').click();
  await expect(lead).toBeChecked();

  await button(page, 'Withdraw').click();
  await inDialog(page, 'Withdraw').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  await expect(button(page, 'Withdraw')).toBeHidden();
});
