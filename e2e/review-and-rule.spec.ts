import { expect, test } from '@playwright/test';
import { withDatabase } from '@/lib/server/platform/database/open-database';
import { submitRuling, setPrecedent } from '@/lib/server/rulings';
import { decisive, seedMember, seedProject, seedReview, seedRun } from '@/test/support/seed';
import { openForm } from './support/answer-form';
import {
  expectAccessible,
  expectDistinctKeys,
  press,
  ready,
  signInAs,
  visit,
} from './support/pages';

const EVERY_PART = {
  ...{ findings: true, lifecycle: true, subgoals: true },
  ...{ criticalNodes: true, quality: true, correction: true },
};
const COMPOUND = { ...decisive(2), verdict: 'compound' as const, steps: [2, 8] };

async function seedDispute(reason: string) {
  const project = await seedProject(EVERY_PART, 'Dispute');
  const run = await seedRun(project, { sourceId: '16', benchmark: 'Shop', trial: '2' });
  const findings = [{ step: 3, description: 'It guessed.' }];
  await seedReview(project, run, 'First', { ...COMPOUND, reason, findings });
  await seedReview(project, run, 'Second', decisive(4, { reason }));
  return { project, run };
}

test.use({ viewport: { width: 1280, height: 800 } });

test('every field is set from the keyboard, and folds to a summary of what is stored', async ({
  page,
}) => {
  const { form, submit } = await openForm(page, 'review', EVERY_PART);
  await press(page, 'd', '2', '=', 'w', 'x', 'Escape', '@');
  await expect(page.getByLabel('Responsible actor')).toBeFocused();
  await press(page, 'Escape', 'j', 'f', 'y', 'Escape', 'Shift+I', 'Shift+I', '*', '#');
  await expect(page.getByLabel('Category')).toBeFocused();
  await press(page, 'Escape', ']', 'Escape', '}', '[', '[', '{');
  await press(page, 'Shift+L', 'Tab', 'Space', 'Shift+Q', '4', '9', '1');
  await expectDistinctKeys(page);
  await form.getByRole('button', { name: /^Quality/ }).click();

  await expect(form.getByRole('button', { expanded: false })).toHaveText([
    'Step 2 medium impact · minor y',
    'Subgoal 1, steps 1 to 2: failed',
    'Step 2, Recovery attempt: not sound',
    /process 4\/5 · outcome 1\/5 · Retries hid a bad plan/,
  ]);
  const pane = page.getByRole('group', { name: 'Your review details' });
  expect(await pane.evaluate((element) => element.scrollHeight)).toBeLessThan(900);
  await expectAccessible(page);
  const answer = await submit();
  expect(answer).toMatchObject({
    findings: [{ step: 2, impact: 'medium', severity: 'minor' }],
    subgoals: [{ met: false }],
    criticalNodes: [{ step: 2, kind: 'recovery', sound: false }],
    ...{ processQuality: 4, outcomeQuality: 1, luck: ['retries'] },
  });
});

test('a revision opens at the marked step', async ({ page }) => {
  const { project, submit } = await openForm(page, 'review');
  await press(page, 'End', 'k', 'd', '2', '=', 'w', 'x');
  await submit();
  await visit(page, `/p/${project.slug}/reviews`);
  await page.getByRole('link', { name: 'Revise' }).click();
  await expect(page.locator('#outline-9')).toHaveAttribute('aria-selected', 'true');
});

test('a dispute shows its form at once, keeps its step, and takes a compound review whole', async ({
  page,
}) => {
  const { project } = await withDatabase(() => seedDispute('A long explanation. '.repeat(60)));
  await signInAs(page, project, 'adjudicator');
  await visit(page, `/p/${project.slug}/adjudicate/rule`);
  await expect(page.getByRole('list', { name: 'Marked steps' })).toBeInViewport({ ratio: 1 });
  await expect(page.getByRole('complementary')).toContainText('Shop 16, trial 2');
  await ready(page);
  await press(page, 'End', 'k');
  await expect(page).toHaveURL(/step=9/);
  await page.reload();
  await expect(page.locator('#outline-9')).toHaveAttribute('aria-selected', 'true');
  await expect(page).toHaveURL(/step=9/);

  await ready(page);
  const card = page.getByRole('heading', { name: /^Review [AB]/ }).locator('../..');
  await card
    .filter({ hasText: 'Compound' })
    .getByRole('button', { name: /^Adopt/ })
    .click();
  await press(page, ';');
  await expect(page.getByRole('radio', { name: 'A slip' })).toBeChecked();
  await expectDistinctKeys(page);
  await expectAccessible(page);
  await page.getByLabel('Rationale').fill('Both would do.');
  await press(page, 'Control+Enter');
  await expect(page.getByText('No more disputes for you')).toBeVisible();
});

test("a precedent's link shows an annotator the ruling, its author and the note", async ({
  page,
}) => {
  const project = await withDatabase(async () => {
    const { project, run } = await seedDispute('Private to the reviews');
    const judge = await seedMember(project, 'adjudicator');
    const target = { project: project.slug, run: run.digest };
    await submitRuling(judge, { ...target, answer: decisive(4), rationale: 'It committed here.' });
    await setPrecedent(judge, { ...target, note: 'Mark the commitment.' });
    return project;
  });
  await signInAs(page, project, 'annotator');
  await visit(page, `/p/${project.slug}/guideline`);
  await page.getByRole('link', { name: 'Run Shop 16, trial 2' }).click();
  const pane = page.getByRole('complementary', { name: 'Precedent' });
  await expect(pane).toContainText(
    /Mark the commitment\..*Step 4.*It committed here\.By adjudicator-\w+, \d/,
  );
  await expect(page.getByText('Private to the reviews')).toHaveCount(0);
});
