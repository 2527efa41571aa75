import { expect, test } from '@playwright/test';
import { setCalibration } from '@/lib/server/campaigns';
import { withDatabase } from '@/lib/server/platform/database/open-database';
import { decisive } from '@/test/support/seed';
import { seedReviewedRun, seedTeam } from '@/test/support/team';
import { expectAccessible, signInAs, visit } from './support/pages';

test('a trainee sees their progress and the pass mark, and reads feedback again', async ({
  page,
}) => {
  const { row, project } = await withDatabase(async () => {
    const team = await seedTeam({ passMark: 0.5 });
    for (const step of [4, 4]) await seedReviewedRun(team.row, [step]);
    await setCalibration(team.lead, { project: team.project, purpose: 'training', count: 2 });
    return team;
  });
  await signInAs(page, row, 'annotator');
  await visit(page, `/p/${project}/review`);
  await expect(page.getByText('The pass mark is 50%, which takes 1 match.')).toBeVisible();

  const api = `/api/v1/projects/${project}`;
  const { assignment } = await (await page.request.post(`${api}/claims`)).json();
  await page.request.post(`${api}/runs/${assignment.view.run.id}/review`, {
    data: { answer: decisive(8) },
  });

  await visit(page, `/p/${project}`);
  await expect(page.getByText('Differed')).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('link', { name: 'See feedback' }).click();
  const pane = page.getByRole('complementary', { name: 'Feedback' });
  await expect(pane).toContainText('differs from the trusted label');
  await expect(pane).toContainText('You have answered 1 of 2 training runs, and 0 matched.');
  await pane.getByRole('button', { name: 'Next run' }).click();
  await expect(page.getByRole('complementary', { name: 'Training run' })).toBeVisible();
});
