import { expect, test, type Page } from '@playwright/test';
import { withDatabase } from '@/lib/server/platform/database/open-database';
import { db } from '@/lib/server/platform/db';
import { seedProject, seedRun } from '@/test/support/seed';
import { seedReviewedRun } from '@/test/support/team';
import { press, ready, signInAs, visit } from './support/pages';

const button = (page: Page, name: string | RegExp) => page.getByRole('button', { name });
const saved = (page: Page) => expect(page.getByText('Draft saved')).toBeVisible();

/** A project with one run whose reviews mark these steps. */
async function open(page: Page, role: 'lead' | 'adjudicator', steps: number[], path: string) {
  const project = await withDatabase(async () => {
    const made = await seedProject();
    await seedReviewedRun(made, steps);
    return made;
  });
  await signInAs(page, project, role);
  await visit(page, `/p/${project.slug}/${path}`);
  return project;
}

async function secondTab(page: Page) {
  const second = await page.context().newPage();
  await visit(second, page.url());
  return second;
}

async function leaveAndComeBack(page: Page) {
  await page.getByRole('banner').getByRole('link', { name: 'Guideline' }).click();
  await expect(page.getByRole('heading', { name: 'Guideline', exact: true })).toBeVisible();
  await page.goBack();
}

test('the release form keeps a draft until it is cut, and refuses a taken name at once', async ({
  page,
}) => {
  const project = await open(page, 'lead', [2, 2], 'releases');
  const name = page.getByLabel('Name', { exact: true });
  await name.fill('v1');
  await page.getByLabel('Notes for the datasheet').fill('First cut');
  await page.getByText('Mask other text').click();
  await page.getByLabel('Text to mask').fill('hush-hush');
  await leaveAndComeBack(page);
  await expect(page.getByLabel('Notes for the datasheet')).toHaveValue('First cut');
  await expect(page.getByLabel('Text to mask')).toHaveValue('hush-hush');

  await button(page, 'Cut release').click();
  await expect(button(page, 'Download archive')).toBeVisible({ timeout: 60_000 });
  const audit = await page.request.get(`/api/v1/projects/${project.slug}/audit?routine=true`);
  expect(await audit.text()).toContain('draft.saveForProject');
  expect(await audit.text()).not.toContain('hush-hush');

  await visit(page, `/p/${project.slug}/releases`);
  await expect(name).toHaveValue('');
  await name.fill('v1');
  const jobs = () => withDatabase(() => db().job.count({ where: { projectId: project.id } }));
  const before = await jobs();
  await button(page, 'Cut release').click();
  await expect(page.getByText('There is already a release "v1"')).toBeVisible();
  expect(await jobs()).toBe(before);
});

test('policy edits are kept, and a stale tab says what was changed elsewhere', async ({ page }) => {
  await open(page, 'lead', [2, 2], 'manage/policy');
  await expect(page.getByLabel('Tolerance')).toBeVisible();
  const second = await secondTab(page);
  await second.getByLabel('Tolerance').fill('7');
  await leaveAndComeBack(second);
  await expect(second.getByLabel('Tolerance')).toHaveValue('7');
  await button(second, 'Preview the change').click();
  await button(second, 'Save policy').click();
  await expect(second.getByText('Saved. This is what changed')).toBeVisible();

  await page.getByLabel('Lease (minutes)').fill('45');
  await saved(page);
  await button(page, 'Preview the change').click();
  await expect(page.getByText(/changed elsewhere.*Tolerance \(steps\) \d+ → 7/)).toBeVisible();
  await expect(page.getByLabel('Tolerance')).toHaveValue('7');
  await button(page, 'Preview the change').click();
  await expect(page.getByRole('dialog')).toContainText('→ 45');
  await expect(page.getByRole('dialog')).not.toContainText('Tolerance');
});

test('ticks in the runs table survive a reload', async ({ page }) => {
  await open(page, 'lead', [2, 2], 'runs');
  await page.getByLabel(/^Select run/).check();
  await page.reload();
  await expect(page.getByLabel(/^Select run/)).toBeChecked();
});

test('the guideline page shows that there is a draft', async ({ page }) => {
  await open(page, 'lead', [2, 2], 'guideline/edit');
  await page.getByLabel('Guideline text').fill('Shorter');
  await page.getByRole('link', { name: 'Close' }).click();
  await expect(page.getByText('You have an unpublished draft')).toBeVisible();
});

test('a ruling is typed on at its end, and is not sent again from a stale tab', async ({
  page,
}) => {
  await open(page, 'adjudicator', [2, 8], 'adjudicate/rule');
  await page.getByLabel('Rationale').fill('ab');
  await button(page, 'Adopt A').click();
  await saved(page);
  await button(page, 'Ask for another review').click();
  await expect(page.getByRole('dialog')).toContainText('Nobody is left');
  await button(page, 'Back to the ruling').click();

  const second = await secondTab(page);
  await expect(second.getByLabel('Rationale')).toHaveValue('ab');
  await ready(second);
  await press(second, 's', 'c');
  await expect(second.getByLabel('Rationale')).toHaveValue('abc');
  await button(second, /^Rule/).click();
  await expect(second.getByText('No more disputes')).toBeVisible();

  await button(page, /^Rule/).click();
  await expect(page.getByText('That ruling stands')).toBeVisible();
  await expect(page.getByRole('group', { name: 'What differs' })).toHaveText(
    'RationaleHereabOther tababc',
  );
  await expect(button(page, /^Rule|Keep the form/)).toBeHidden();
  await button(page, 'Next dispute').click();
  await expect(page.getByText('No more disputes')).toBeVisible();
});

test('a review that another tab made final offers only the next run', async ({ page }) => {
  const project = await withDatabase(async () => {
    const made = await seedProject({ reviewers: 1 });
    await seedRun(made);
    return made;
  });
  const remedy = (tab: Page) => tab.getByLabel('What should have happened');
  await signInAs(page, project, 'annotator');
  await visit(page, `/p/${project.slug}/review`);
  await button(page, 'Start').click();
  await expect(remedy(page)).toBeVisible();
  await ready(page);
  await press(page, 'd', '1', '+');
  await remedy(page).fill('one');
  await saved(page);
  const second = await secondTab(page);
  await remedy(second).fill('two');
  await button(second, /^Submit/).click();
  await expect(remedy(second)).toBeHidden();

  await button(page, /^Submit/).click();
  await expect(page.getByText('This run has closed')).toBeVisible();
  await expect(page.getByRole('group', { name: 'What differs' })).toHaveText(
    'What should have happenedHereoneOther tabtwo',
  );
  await expect(button(page, /^Submit|Keep the form/)).toBeHidden();
  await expect(page.getByText(/Draft saved|Nothing was sent/)).toBeHidden();
  await button(page, 'Next run').click();
  await expect(remedy(page)).toBeHidden();
});

test('an archived project does not offer to cut a release', async ({ page }) => {
  const { slug } = await open(page, 'lead', [2, 2], 'evaluations');
  await expect(page.getByRole('link', { name: 'Cut a release' })).toBeVisible();
  await page.request.patch(`/api/v1/projects/${slug}`, { data: { archived: true } });
  await page.reload();
  await expect(page.getByText('Nothing to score yet')).toBeVisible();
  await expect(page.getByRole('link', { name: 'Cut a release' })).toBeHidden();
});
