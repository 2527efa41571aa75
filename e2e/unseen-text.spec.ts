import { expect, test } from '@playwright/test';
import { withDatabase } from '@/lib/server/platform/database/open-database';
import { db } from '@/lib/server/platform/db';
import { decisive, seedProject, seedReview, seedRun } from '@/test/support/seed';
import { expectAccessible, signInAs, visit } from './support/pages';

test('a lead is told of labels with unseen text, and puts them right', async ({ page }) => {
  const { project, runs } = await withDatabase(async () => {
    const project = await seedProject({ reviewers: 1 }, 'Unseen');
    const runs = [];
    for (const reason of ['Fits its label', 'Meant for <b>another</b> verdict']) {
      const run = await seedRun(project);
      await seedReview(project, run, 'Someone', decisive(2, { reason }), { unseenReason: true });
      runs.push(run);
    }
    return { project, runs };
  });
  await signInAs(page, project, 'lead');
  await visit(page, `/p/${project.slug}/releases`);
  await expect(page.getByText('2 labels hold an explanation')).toBeVisible();
  await page.getByRole('link', { name: 'Check the unseen text' }).click();
  const item = (text: string) => page.getByRole('listitem').filter({ hasText: text });
  await expect(item('<b>another</b>')).toContainText('In the final label');
  await expectAccessible(page);
  await item('Fits').getByRole('button', { name: 'Keep the text' }).click();
  await expect(item('Fits')).toBeHidden();
  await item('another').getByRole('button', { name: 'Remove the text' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Remove' }).click();
  await expect(page.getByText('Nothing to check')).toBeVisible();
  const [kept, removed] = await withDatabase(() =>
    db().run.findMany({ where: { id: { in: runs.map(({ id }) => id) } }, orderBy: { id: 'asc' } }),
  );
  expect(kept!.finalLabel).toHaveProperty('reason', 'Fits its label');
  expect(removed!.finalLabel).not.toHaveProperty('reason');
});
