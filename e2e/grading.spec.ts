import { createHash } from 'node:crypto';
import { expect, test, type Page } from '@playwright/test';
import type { Role } from '@/lib/core/protocol/permissions';
import type { Policy } from '@/lib/core/protocol/policy';
import type { Run } from '@/lib/core/trace/run';
import type { Image } from '@/lib/formats';
import { withDatabase } from '@/lib/server/platform/database/open-database';
import { gradedRun, store } from '@/test/support/graded-runs';
import { seedProject } from '@/test/support/seed';
import { acts, call, numbered } from '@/test/support/steps';
import {
  expectAccessible,
  expectDistinctKeys,
  press,
  ready,
  signInAs,
  visit,
} from './support/pages';

test.use({ viewport: { width: 1280, height: 800 } });

async function open(
  page: Page,
  run: Run,
  { role = 'annotator' as Role, policy = {} as Partial<Policy>, images = [] as Image[] } = {},
) {
  const project = await withDatabase(async () => {
    const project = await seedProject(policy, 'Grading');
    await store(project, { run, images });
    return project;
  });
  await signInAs(page, project, role);
  await visit(page, `/p/${project.slug}/${role === 'lead' ? `runs/${run.id}` : 'review'}`);
  if (role !== 'lead') {
    await page.getByRole('button', { name: 'Start' }).click();
    await expect(page.locator('[data-step="1"]')).toBeVisible();
    await ready(page);
  }
  return page.getByRole('region', { name: 'Why it failed' });
}

test('a reviewer sees what differs, follows it to its step, and folds it', async ({ page }) => {
  const why = await open(page, gradedRun('a'));
  await expect(why.getByRole('row')).toHaveText(['FieldExpectedActual', 'bags01']);
  await expect(why.locator('mark')).toHaveText(['0', '1']);
  await why.getByRole('button', { name: 'step 2' }).click();
  const step = page.locator('[data-step="2"][aria-current]');
  await expect(step).toContainText('2.5 s · 1,200 in · 85 out · $0.0042');

  await why.getByRole('button', { name: 'Show all' }).click();
  await expect(why).toContainText('Oban to Tiree');
  await expect(why).toContainText('Price graded');
  await expectAccessible(page);
  await expectDistinctKeys(page);
  await press(page, 'Shift+Y');
  await expect(why.getByRole('listitem')).toHaveCount(0);
  await expect(why).toContainText('1 check failed, 1 passed');
});

test('many long checks leave the first steps in view, and markup stays text', async ({ page }) => {
  const grading = Array.from({ length: 40 }, (_, index) => ({
    ...{ name: `<b>Check ${index}</b>`, passed: false, steps: [] },
    ...{ expected: 'x'.repeat(5000), actual: '<i>line</i>\n'.repeat(500) },
  }));
  const why = await open(page, gradedRun('a', { grading }));
  await expect(why.getByText('<b>Check 0</b>')).toBeInViewport();
  await expect(page.locator('[data-step="2"]')).toBeInViewport({ ratio: 1 });
  await why.getByRole('button', { name: 'Show all' }).click();
  await expect(why.getByRole('listitem')).toHaveCount(40);
});

test('a lead is told which setting hides it, and the page holds none of it', async ({ page }) => {
  await open(page, gradedRun('a'), { role: 'lead', policy: { showReference: false } });
  await expect(page.getByText('To show why runs failed')).toContainText('The reference answer');
  expect(await page.content()).not.toContain('graded');
});

test('a click is marked on the screenshot before it', async ({ page }) => {
  const images = [];
  for (const width of [200, 210]) {
    const bytes = await page.screenshot({ clip: { x: 0, y: 0, width, height: 400 } });
    images.push({
      bytes,
      mediaType: 'image/png',
      digest: createHash('sha256').update(bytes).digest('hex'),
    });
  }
  const [first, second] = images.map(({ digest }) => ({ type: 'image' as const, digest }));
  const steps = numbered(acts(first!), {
    ...acts(call('click', {}), second!),
    pointer: { x: 150, y: 100, imageStep: 1 },
  });
  const why = await open(page, gradedRun('a', { steps, grading: undefined }), { images });
  await expect(why).toHaveCount(0);

  const before = page.locator('figure', { hasText: 'Before, at step 1' });
  await before.scrollIntoViewIfNeeded();
  const mark = before.locator('[aria-label="Click at 150, 100"] path').last();
  const dot = await mark.evaluate((path) => path.getBoundingClientRect().toJSON());
  const frame = (await before.locator('img').boundingBox())!;
  // The tall picture is centred in a wide frame, and scaled to its height.
  expect((dot.y + dot.height / 2 - frame.y) / frame.height).toBeCloseTo(100 / 400, 1);
  const fromCentre = dot.x + dot.width / 2 - (frame.x + frame.width / 2);
  expect(fromCentre / frame.height).toBeCloseTo(50 / 400, 1);
  await expect(page.locator('[aria-label^="Click at"]')).toHaveCount(1);
});
