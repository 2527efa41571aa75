import { expect, test } from '@playwright/test';
import { withDatabase } from '@/lib/server/platform/database/open-database';
import { db } from '@/lib/server/platform/db';
import { REFUND_CONSTRAINTS, refundSteps } from '@/test/fixtures/diagnosis';
import { decisive, seedProject, seedReview, seedRun } from '@/test/support/seed';
import { expectAccessible, press, signInAs, visit } from './support/pages';

function seedRefund() {
  return withDatabase(async () => {
    const project = await seedProject({}, 'Diagnosis');
    return { project, run: await seedRun(project, { steps: refundSteps() }) };
  });
}

test('a lead corrects, tries and saves constraints, and an annotator is assisted', async ({
  page,
}) => {
  const { project, run } = await seedRefund();
  await signInAs(page, project, 'lead');
  await visit(page, `/p/${project.slug}/manage/constraints`);
  const editor = page.getByRole('textbox', { name: 'Constraints' });
  await editor.fill(REFUND_CONSTRAINTS.replace('calledBefore', 'before'));
  await page.getByRole('button', { name: 'Save constraints' }).click();
  await page.getByRole('button', { name: /line 7, column 7: "before" is not a check/ }).click();
  await expect(editor).toBeFocused();

  await editor.fill(REFUND_CONSTRAINTS);
  await page.getByRole('button', { name: 'Try', exact: true }).click();
  await expect(page.getByRole('list', { name: 'Validation log' })).toContainText('look-first');
  await page.getByRole('button', { name: 'Save constraints' }).click();
  await expect(page.getByText('Saved as revision 1')).toBeVisible();
  await page.getByLabel('Share of assignments').fill('100');
  await page.getByRole('button', { name: 'Save assistance' }).click();
  await expect(page.getByText('Assignments already handed out')).toBeVisible();
  await expectAccessible(page);

  await page.context().clearCookies();
  await signInAs(page, project, 'annotator');
  await visit(page, `/p/${project.slug}/review`);
  await page.getByRole('button', { name: 'Start' }).click();
  await expect(page.getByText("A model's suggestion")).toBeVisible();
  await expect(page.getByText(/^At step 2, the call to "refund" broke a rule/)).toBeVisible();
  await press(page, 'j', 'd', '2', '+', 'w');
  await page.keyboard.type('Read the order first.');
  await press(page, 'Control+Enter');
  await expect(page.getByText('Nothing to review')).toBeVisible();
  const review = await withDatabase(() => db().review.findFirst({ where: { runId: run.id } }));
  expect(review).toMatchObject({ steps: [2], assisted: true });
});

test('an adjudicator opens the evidence on a dispute and on the run page', async ({ page }) => {
  const { project, run } = await seedRefund();
  await withDatabase(async () => {
    await seedReview(project, run, 'One', decisive(2));
    await seedReview(project, run, 'Two', decisive(4));
  });
  await signInAs(page, project, 'adjudicator');
  for (const path of ['adjudicate/rule', `runs/${run.digest}`]) {
    await visit(page, `/p/${project.slug}/${path}`);
    const evidence = page.getByRole('region', { name: 'Evidence from rules' });
    await evidence.getByRole('button', { name: 'Show evidence' }).click();
    await expect(evidence).toContainText('reached the outcome at 4');
    await expect(page.getByText('Rules: decisive').first()).toBeVisible();
    await evidence.getByRole('radio', { name: 'Validation log (1)' }).check();
    await expect(evidence.getByRole('listitem')).toContainText(
      'The refund has been processed successfully.',
    );
    await expectAccessible(page);
  }
});
