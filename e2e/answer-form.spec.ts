import { expect, test, type Page } from '@playwright/test';
import { plainSteps } from '@/test/support/seed';
import { openForm } from './support/answer-form';
import { expectAccessible, press, ready } from './support/pages';

const remedy = (page: Page) => page.getByLabel('What should have happened');
const why = (page: Page) => page.getByLabel('Why (optional)');
const marked = (page: Page) => page.getByRole('list', { name: 'Marked steps' });
const SENTENCE = 'jjd kx 3 dropped the user id';

/** Types in one task of the page, faster than anyone can, so nothing is drawn between two keys. */
function burst(page: Page, text: string) {
  return page.evaluate((keys) => {
    for (const key of keys) {
      const init = { key, shiftKey: /[A-Z]/.test(key), bubbles: true, cancelable: true };
      const unhandled = document.activeElement!.dispatchEvent(new KeyboardEvent('keydown', init));
      if (unhandled) document.execCommand('insertText', false, key);
    }
  }, text);
}

test('a change of mind keeps what was typed, over a reload, and submits none of it', async ({
  page,
}) => {
  const { form, submit } = await openForm(page, 'review');
  const chosen = form.getByRole('radiogroup', { name: 'Failure class' }).locator(':checked');
  await press(page, 'x', 'w');
  await page.keyboard.type('The grader was wrong.');
  await press(page, 'Escape', 'd', '1', '+');
  await expect(why(page)).toBeHidden();
  await expect(form).toContainText('will not be submitted');
  await remedy(page).fill('Asked first.');
  await press(page, 'Escape', 'x');
  await expect(chosen).toHaveCount(0);
  await expect(page.getByText('Draft saved')).toBeVisible();
  await page.reload();
  await ready(page);
  await expect(why(page)).toHaveValue('The grader was wrong.');

  await press(page, 'd');
  await expect(remedy(page)).toHaveValue('Asked first.');
  await expect(chosen).toHaveCount(1);
  expect(await submit()).not.toHaveProperty('reason');
});

test('No failure takes no class from the verdict before it', async ({ page }) => {
  const { submit } = await openForm(page, 'review');
  await press(page, 'd', '1', '+', 'x');
  expect(await submit()).toEqual({
    verdict: 'no_failure',
    steps: [],
    findings: [],
    confidence: 'high',
    taxonomy: 'default',
  });
});

test('Adopt keeps what was typed, and its explanation goes with its step', async ({ page }) => {
  const { submit } = await openForm(page, 'ruling');
  await remedy(page).fill('My own words.');
  await press(page, 'Escape', 'a');
  await expect(remedy(page)).toHaveValue('My own words.');
  await expect(why(page)).toHaveValue(/explains/);
  await expectAccessible(page);
  await press(page, 'End', 'd');
  await expect(why(page)).toBeHidden();
  const answer = await submit();
  expect(answer).toMatchObject({ steps: [10], shouldHave: 'My own words.' });
  for (const name of ['reason', 'confidence', 'correction'])
    expect(answer).not.toHaveProperty(name);
});

test('undo and redo work by key and by button, and leave other text fields their own', async ({
  page,
}) => {
  await openForm(page, 'ruling');
  await expect(page.getByRole('button', { name: 'Undo' })).toBeDisabled();
  await press(page, 'End', 'd');
  await burst(page, 'wOne sentence.');
  await press(page, 'Control+z');
  await expect(remedy(page)).toHaveValue('');
  await press(page, 'Control+Shift+Z', 'Escape', 'a');
  await expect(remedy(page)).toHaveValue('One sentence.');
  await expect(marked(page)).not.toContainText('Step 10');
  await page.getByRole('button', { name: 'Undo' }).click();
  await expect(marked(page)).toContainText('Step 10');
  await page.getByRole('button', { name: 'Redo' }).click();
  await expect(marked(page)).not.toContainText('Step 10');

  await press(page, 's', 'y', 'Control+z');
  await expect(page.getByLabel('Rationale')).toHaveValue('');
  await expect(remedy(page)).toHaveValue('One sentence.');
});

test('each part keeps its rewrite, and the one on screen is submitted', async ({ page }) => {
  const steps = plainSteps(3);
  steps[0]!.parts.unshift({ type: 'thought', text: 'A thought' });
  const { submit } = await openForm(page, 'review', { correction: true }, steps);
  const [box, part] = [page.getByLabel('Corrected text'), page.getByLabel('Part to rewrite')];
  await press(page, 'd', '1', '+', 'Shift+W');
  await box.fill('Better text');
  await part.selectOption({ label: 'Thought' });
  await box.fill('Better thought');
  await expect(page.getByText('your other one (Text) is set aside')).toBeVisible();
  await part.selectOption({ label: 'Text' });
  await expect(box).toHaveValue('Better text');
  await page.getByRole('button', { name: 'Use it instead' }).click();
  await expect(box).toHaveValue('Better thought');
  await remedy(page).fill('Thought again.');
  expect((await submit()).correction).toEqual({ step: 1, part: 0, text: 'Better thought' });
});

test('what is typed after a key that opens a field goes into that field', async ({ page }) => {
  await openForm(page, 'review', { findings: true, subgoals: true, correction: true });
  await press(page, 'j', 'd');
  for (const [key, label, before] of [
    ['f', 'What went wrong', ''],
    [']', 'Subgoal name', ''],
    ['W', 'Corrected text', 'Message 2'],
    ['w', 'What should have happened', ''],
    ['/', 'Find in the run', ''],
  ] as const) {
    await burst(page, key + SENTENCE);
    await expect(page.getByLabel(label)).toHaveValue(before + SENTENCE);
    await expect(marked(page)).toContainText('Step 2');
    await press(page, 'Escape');
  }
  await burst(page, `g${SENTENCE}`);
  await expect(page.getByPlaceholder('Type a command')).toHaveValue(SENTENCE);
  await press(page, 'Escape');

  await page.getByRole('button', { name: 'Add at this step' }).click();
  await page.keyboard.type(SENTENCE);
  await expect(page.getByLabel('What went wrong').nth(1)).toHaveValue(SENTENCE);
  await expect(marked(page)).toContainText('Step 2');
});

test('a rewrite can be typed while its step is still being fetched', async ({ page }) => {
  const steps = plainSteps(3);
  steps[0]!.parts = [{ type: 'text', text: 'A long line.\n'.repeat(5000) }];
  await openForm(page, 'review', { correction: true }, steps);
  let release!: () => void;
  const arrived = new Promise<void>((resolve) => (release = resolve));
  await page.route('**/steps/**', (route) => arrived.then(() => route.continue()));
  await press(page, 'd', 'Shift+W');
  await page.keyboard.type(SENTENCE);
  await expect(page.getByText('Loading the step')).toBeVisible();
  release();
  await expect(page.getByLabel('Corrected text')).toBeFocused();
  await page.keyboard.type('!');
  expect((await page.getByLabel('Corrected text').inputValue()).split('\n').at(-1)).toBe(
    `${SENTENCE}!`,
  );
  await expect(marked(page)).toContainText('Step 1');
});
