import { expect, test, type Page } from '@playwright/test';
import { TRAIL_TAXONOMY } from '@/lib/core/labels/taxonomy-presets';
import type { Policy } from '@/lib/core/protocol/policy';
import { OPERATOR } from '@/lib/server/platform/context';
import { withDatabase } from '@/lib/server/platform/database/open-database';
import { db, pool } from '@/lib/server/platform/db';
import { publishGuideline } from '@/lib/server/projects';
import { seedProject, seedRun } from '@/test/support/seed';
import {
  expectAccessible,
  expectDistinctKeys,
  press,
  ready,
  signInAgain,
  signInAs,
  visit,
} from './support/pages';

const remedy = (page: Page) => page.getByLabel('What should have happened');
const saved = (page: Page) => expect(page.getByText('Draft saved')).toBeVisible();

async function startReview(page: Page, policy: Partial<Policy> = {}) {
  const project = await withDatabase(async () => {
    const made = await seedProject(policy, 'Reviewing');
    await seedRun(made);
    return made;
  });
  const member = await signInAs(page, project, 'annotator');
  await visit(page, `/p/${project.slug}/review`);
  await page.getByRole('button', { name: 'Start' }).click();
  await expect(page.getByRole('complementary')).toContainText('had it been different');
  const stored = () =>
    withDatabase(() => db().review.findFirstOrThrow({ where: { userId: member.id } }));
  return { project, member, stored };
}

test('a draft outlasts a reload, a dropped connection and an ended sign-in', async ({
  page,
  context,
}) => {
  const { member } = await startReview(page);
  await remedy(page).fill('first');
  await saved(page);
  await page.reload();
  await expect(remedy(page)).toHaveValue('first');
  await ready(page);

  await page.route('**/draft', (route) => route.abort());
  await remedy(page).fill('written offline');
  await expect(page.getByText('Kept in this browser', { exact: true })).toBeVisible();
  await page.reload();
  await expect(remedy(page)).toHaveValue('written offline');
  await page.unroute('**/draft');
  await saved(page);

  await context.clearCookies();
  await remedy(page).fill('written signed out');
  await expect(page.getByText('You have been signed out')).toBeVisible();
  await signInAgain(page, member.email);
  await saved(page);
  await page.evaluate(() => localStorage.clear());
  await page.reload();
  await expect(remedy(page)).toHaveValue('written signed out');
});

for (const [fault, message] of [
  ['RAISE disk_full', 'disk is full'],
  ['PERFORM pg_terminate_backend(pg_backend_pid())', 'database is not answering'],
] as const) {
  test(`a review is kept while the ${message}, and is submitted afterwards`, async ({ page }) => {
    const { project, stored } = await startReview(page);
    const sql = (text: string) => withDatabase(() => pool().query(text));
    await sql(`
      CREATE FUNCTION fault_${project.id}() RETURNS trigger LANGUAGE plpgsql
        AS 'BEGIN ${fault}; RETURN NEW; END';
      CREATE TRIGGER fault_${project.id} BEFORE INSERT ON "AuditEntry" FOR EACH ROW
        WHEN (NEW."projectId" = ${project.id}) EXECUTE FUNCTION fault_${project.id}()`);
    await press(page, 'd', '1', '+', 'w');
    await page.keyboard.insertText('written in the outage');
    await expect(page.getByText('Kept in this browser', { exact: true })).toBeVisible();
    await press(page, 'Control+Enter');
    await expect(page.getByRole('alert').filter({ hasText: message })).toBeVisible();
    await expect(remedy(page)).toHaveValue('written in the outage');

    await sql(`DROP FUNCTION fault_${project.id} CASCADE`);
    await saved(page);
    await press(page, 'Control+Enter');
    await expect(remedy(page)).toBeHidden();
    expect((await stored()).answer).toMatchObject({ shouldHave: 'written in the outage' });
  });
}

test('a second tab asks before it overwrites a draft', async ({ page, context }) => {
  await startReview(page);
  const second = await context.newPage();
  await visit(second, page.url());
  await remedy(page).fill('from the first tab');
  await saved(page);

  await remedy(second).fill('from the second tab');
  await expect(second.getByText('from the first tab')).toBeVisible();
  await second.getByRole('button', { name: 'Use the other draft' }).click();
  await expect(remedy(second)).toHaveValue('from the first tab');
});

test('a review takes five keys besides its text, and can be revised', async ({ page }) => {
  const { project, stored } = await startReview(page);
  await press(page, 'Control+Enter');
  await expect(page.getByRole('complementary').getByRole('alert')).toHaveText('Choose a verdict.');
  await press(page, 'j', 'j', 'j');

  await press(page, 'd', '3', '+', 'w');
  await page.keyboard.type('Read the order again.');
  await press(page, 'Control+Enter');
  await expect(page.getByText('Nothing to review')).toBeVisible();
  expect(await stored()).toMatchObject({
    steps: [4],
    failureClass: 'state-management',
    version: 1,
  });
  expect((await stored()).activeMs).toBeGreaterThan(0);

  await visit(page, `/p/${project.slug}/reviews`);
  await page.getByRole('link', { name: 'Revise' }).click();
  await page.getByRole('radio', { name: 'Undeterminable' }).check();
  await page.getByRole('button', { name: 'Submit revision' }).click();
  await expect(page.getByRole('cell', { name: 'Undeterminable' })).toBeVisible();
  expect(await stored()).toMatchObject({ verdict: 'undeterminable', version: 2 });
});

test('a class past the tenth is chosen by typing its number', async ({ page }) => {
  const { project } = await startReview(page);
  const version = { baseVersion: 1, text: 'Use these.', taxonomy: TRAIL_TAXONOMY, note: 'Classes' };
  await withDatabase(() => publishGuideline(OPERATOR, { project: project.slug, ...version }));
  await visit(page, page.url());
  const field = page.getByRole('combobox', { name: 'Failure class' });
  await press(page, 'd', '1', '4');
  await expect(field).toHaveValue(TRAIL_TAXONOMY.classes[13]!.id);
  await press(page, '9', '3');
  await expect(field).toHaveValue(TRAIL_TAXONOMY.classes[2]!.id);
});

test('the full form stores findings, their lifecycle, subgoals, nodes, quality and a correction', async ({
  page,
}) => {
  const on = {
    findings: true,
    lifecycle: true,
    subgoals: true,
    criticalNodes: true,
    quality: true,
    correction: true,
  };
  const { stored } = await startReview(page, on);
  await expectDistinctKeys(page);
  const run = page.getByRole('region', { name: 'Run', exact: true });

  await run.getByText('Message 2', { exact: true }).selectText();
  await page.getByRole('button', { name: /^Quote/ }).click();
  const finding = page.getByRole('listitem', { name: 'Finding on step 2' });
  await finding.getByRole('radio', { name: 'High' }).check();
  await finding.getByRole('radio', { name: 'Critical' }).check();
  await press(
    page,
    'Escape',
    'Home',
    'j',
    'j',
    '>',
    ']',
    'Escape',
    'j',
    '!',
    '[',
    'd',
    '2',
    '=',
    'Shift+W',
  );
  await page.getByLabel('Corrected text').fill('Message four');
  await expect(run.locator('ins')).toHaveText('four');
  await page.getByRole('button', { name: /^Quality/ }).click();
  await page
    .getByRole('radiogroup', { name: 'Process quality' })
    .getByRole('radio', { name: '2' })
    .check();
  await page.getByLabel('Stopped early').check();
  await remedy(page).fill('Spelled it out.');
  await expectAccessible(page);

  await press(page, 'Control+Enter');
  await expect(page.getByRole('dialog', { name: 'Is step 2 the earliest?' })).toBeVisible();
  await page.getByRole('button', { name: 'Submit step 4' }).click();
  await expect(page.getByText('Nothing to review')).toBeVisible();
  expect((await stored()).answer).toMatchObject({
    steps: [4],
    findings: [
      {
        step: 2,
        impact: 'high',
        severity: 'critical',
        spreadTo: [3],
        impactAt: 4,
        evidence: [{ quote: 'Message 2', part: 0, start: 0, end: 9 }],
      },
    ],
    subgoals: [{ from: 1, to: 3, met: true }],
    criticalNodes: [{ step: 4, sound: true }],
    processQuality: 2,
    luck: ['stopped_early'],
    correction: { step: 4, part: 0, text: 'Message four' },
  });
});
