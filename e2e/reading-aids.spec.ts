import { expect, test, type Page } from '@playwright/test';
import type { Project } from '@/lib/server/platform/context';
import { withDatabase } from '@/lib/server/platform/database/open-database';
import { seedProject, seedRun } from '@/test/support/seed';
import { acts, call, longSteps, numbered, returns, says } from '@/test/support/steps';
import { expectAccessible, expectDistinctKeys, press, signInAs, visit } from './support/pages';

const TAGS = Array.from({ length: 30 }, (_, at) => `  "tag${at}": "x"`).join(',\n');
const SEARCH = `I searched.\n\nHere is a screenshot of it.\nIts metadata:\n\n{\n${TAGS}\n}\n\nThe timetable at ferries.example lists a first boat at nine.`;
const chat = (more: string) => returns('browser', `URL: https://chat.test/room\nHome\n${more}`);

let project: Project;
let path = '';

test.beforeAll(() =>
  withDatabase(async () => {
    project = await seedProject({}, 'Aids');
    const { digest } = await seedRun(project, {
      task: 'You must answer well.\nHere is the task:\nFind the first ferry.',
      steps: numbered(
        says('system', 'Never book without asking.'),
        says('surfer', SEARCH),
        chat(''),
        chat('Bo has joined'),
        ...longSteps(40),
        acts(call('book', { ticket: 'T-900' })),
      ),
    });
    path = `/p/${project.slug}/runs/${digest}`;
  }),
);

test.use({ viewport: { width: 1024, height: 700 } });

async function review(page: Page) {
  await signInAs(page, project, 'annotator');
  await visit(page, path);
  await expect(page.getByRole('button', { name: 'Loops' })).toHaveText(/\d/);
}

test('a page shows its content, and a value is traced to it', async ({ page }) => {
  await review(page);
  await expect(page.locator('[data-step="2"]')).toContainText('a first boat at nine');
  await expect(page.locator('[data-step="2"]')).not.toContainText('tag0');
  // Step by step, the outline also has a row for each page that came back.
  await press(page, ',');
  await expect(page.getByRole('navigation', { name: 'Outline' })).toContainText('Bo has joined');
  await expect(page.locator('[data-step="2"]')).toContainText('a first boat at nine');
  await expect(page.locator('[data-step="2"]')).not.toContainText('tag0');
  await expect(page.getByRole('button', { name: 'Compare with a success' })).toHaveCount(0);

  const field = page.getByLabel('Find in the run');
  expect((await field.boundingBox())!.width).toBeGreaterThan(80);
  for (const [value, told] of [
    ['ferries.example', 'step 2, on a page that the agent saw'],
    ['T-900', 'step 45, written by the agent'],
  ] as const) {
    await field.fill(value);
    await expect(page.getByRole('region', { name: 'Find' })).toContainText('1 match');
    await press(page, 'Escape', 'v');
    await expect(page.getByText(told)).toBeVisible();
  }
  await press(page, 't');
  await expect(page.getByRole('heading', { name: 'Last did, at step 45' })).toBeVisible();
});

test('the arrow and page keys scroll the steps after a field or a dialog', async ({ page }) => {
  await signInAs(page, project, 'annotator');
  await visit(page, `/p/${project.slug}/review`);
  await page.getByRole('button', { name: 'Start' }).click();
  await expect(page.getByRole('button', { name: 'Loops' })).toHaveText(/\d/);
  const steps = page.locator('[aria-label=Steps]:visible');
  await press(page, 'd');
  const top = () => steps.evaluate((pane) => pane.scrollTop);
  for (const [opens, scrolls] of [
    ['g', 'PageDown'],
    ['/', 'ArrowDown'],
    ['w', 'PageDown'],
    ['?', 'ArrowDown'],
  ] as const) {
    await press(page, opens);
    await expect(steps).not.toBeFocused();
    await press(page, 'Escape');
    await expect(page.getByRole('dialog')).toHaveCount(0);
    // The scroll before this one may still be under way.
    await page.waitForTimeout(400);
    const before = await top();
    await press(page, scrolls);
    await expect.poll(top, `${scrolls} after ${opens}`).toBeGreaterThan(before);
  }
  await expectDistinctKeys(page);
});

test('the task, the policy or a step stays beside the steps', async ({ page }) => {
  await review(page);
  await expect(page.getByTitle('Task, answer and reference')).not.toContainText('answer well');
  const pinned = page.getByRole('region', { name: 'Pinned' });
  await press(page, 'Shift+T');
  await expect(pinned).toContainText('Find the first ferry.');
  await pinned.getByRole('button', { name: 'Pin policy' }).click();
  await expect(pinned).toContainText('Never book without asking.');
  await press(page, 'End');
  await expect(page.locator('[data-step="45"]')).toContainText('T-900');
  await press(page, 'Shift+P', 'Home');
  await expect(pinned.getByText('T-900')).toBeInViewport();
  await expectAccessible(page);
  await pinned.getByRole('button', { name: 'Unpin' }).click();
  await expect(pinned).toBeHidden();
});
