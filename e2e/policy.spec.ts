import { expect, test } from '@playwright/test';
import { withDatabase } from '@/lib/server/platform/database/open-database';
import { seedProject } from '@/test/support/seed';
import { seedReviewedRun } from '@/test/support/team';
import { expectAccessible, signInAs, visit } from './support/pages';

test('a lead previews a change of policy, saves it and puts it back', async ({ page }) => {
  const project = await withDatabase(async () => {
    const row = await seedProject();
    for (const steps of [[2], [3], [2, 2], [2, 6]]) await seedReviewedRun(row, steps);
    return row;
  });
  await signInAs(page, project, 'lead', 'annotator');
  const dialog = page.getByRole('dialog');
  async function preview(reviewers: string) {
    await visit(page, `/p/${project.slug}/manage/policy`);
    await page.getByLabel('Reviewers per run').fill(reviewers);
    await page.getByRole('button', { name: 'Preview the change' }).click();
  }
  const save = () => dialog.getByRole('button', { name: 'Save policy' }).click();

  await preview('1');
  await expect(dialog).toContainText('2 → 1');
  await expect(dialog.getByLabel('Hold back the labels')).toBeChecked();
  await expectAccessible(page);
  await save();
  await expect(page.getByText('The labels of 2 runs are held back')).toBeVisible();

  await preview('3');
  await expect(dialog).toContainText('Back in the queue for more reviews: 4 runs');
  await save();
  await expect(page.getByText('Saved. This is what changed')).toBeVisible();
  await expect(page.getByText('are held back')).toBeHidden();

  await visit(page, `/p/${project.slug}/agreement`);
  await expect(page.getByText('On 2 runs sent back for more reviews')).toBeVisible();
});
