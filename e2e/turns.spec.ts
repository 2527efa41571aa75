import { expect, test, type Page } from '@playwright/test';
import { hashPassword } from '@/lib/server/platform/auth/credentials';
import { withDatabase } from '@/lib/server/platform/database/open-database';
import { db } from '@/lib/server/platform/db';
import { PASSWORD, signIn, type ApiClient } from '@/test/support/api-client';
import { shareSession } from '@/test/support/browser-session';
import { seedMember, seedProject, seedRun } from '@/test/support/seed';
import { acts, numbered, says } from '@/test/support/steps';
import { expectAccessible } from './support/pages';

const FILLER = 'The timetable lists many more ferries, each with its pier and fare. '.repeat(30);
const TRACEBACK = 'Traceback (most recent call last):\n  File "a.py", line 1\nKeyError: pier';
const thinks = (text: string) => ({ ...acts({ type: 'thought', text }), actor: 'planner' });

/** Round N is steps 4N-2 (a ledger), 4N-1 (the order), 4N (a hand-over) and 4N+1 (the reply). */
const steps = numbered(
  says('user', 'Find the last ferry.'),
  ...Array.from({ length: 100 }, (_, index) => index + 1).flatMap((round) => [
    thinks(`Ledger L${round}x. ${FILLER}`),
    says('planner', `Look up route ${round}. ${FILLER}`),
    thinks('Over to the scout.'),
    round === 30
      ? { ...says('scout', TRACEBACK), role: 'tool' as const }
      : says('scout', `Route ${round} sails at noon. ${FILLER}`),
  ]),
);

let annotator: ApiClient;
let [slug, path] = ['', ''];

test.use({ viewport: { width: 1280, height: 800 } });
test.beforeAll(() =>
  withDatabase(async () => {
    const project = await seedProject({ findings: true }, 'Turns');
    const { id } = await seedMember(project, 'annotator');
    const data = { passwordHash: await hashPassword(PASSWORD) };
    const { email } = await db().user.update({ where: { id }, data });
    annotator = await signIn(process.env.E2E_BASE_URL!, email);
    slug = project.slug;
    path = `/p/${slug}/runs/${(await seedRun(project, { steps })).digest}`;
  }),
);
test.beforeEach(({ context }) => shareSession(context, annotator));

const step = (page: Page, number: number) => page.locator(`[data-step="${number}"]`);
const brief = (page: Page, number: number) => step(page, number).locator('.brief-step');
const toggle = (page: Page) => page.getByRole('button', { name: 'Read by turn' });

async function open(page: Page, address: string) {
  await page.goto(address);
  await expect(page.getByRole('button', { name: 'Loops' })).toHaveText(/\d/);
}

async function expectAfter(page: Page, keys: string[], number: number) {
  for (const key of keys) await page.keyboard.press(key.replace(/^[A-Z]$/, 'Shift+$&'));
  await expect(step(page, number)).toHaveAttribute('aria-current', 'step');
  await expect(step(page, number)).toBeInViewport();
}

test('a long run opens by turn, with five decisions and their replies on screen', async ({
  page,
}) => {
  await open(page, path);
  await expect(toggle(page)).toContainText('101 turns');
  for (const round of [1, 2, 3, 4, 5]) {
    await expect(step(page, 4 * round - 1)).toContainText(`Look up route ${round}.`);
    await expect(step(page, 4 * round + 1)).toContainText(`Route ${round} sails at noon.`);
    await expect(step(page, 4 * round + 1)).toBeInViewport({ ratio: 0.9 });
    await expect(step(page, 4 * round)).toHaveCount(0);
  }
  await expect(page.getByRole('listbox').getByRole('option').nth(2)).toHaveText(/^7.*route 2/);
  await expectAccessible(page);
});

test('J and K pass over bookkeeping, Shift moves by turns, and every step opens', async ({
  page,
}) => {
  await open(page, path);
  await expectAfter(page, ['j', 'j'], 5);
  await expectAfter(page, ['j'], 7);
  await expectAfter(page, ['J', 'J', 'K'], 11);
  await expectAfter(page, ['H', 'k'], 10);
  await expectAfter(page, ['o'], 10);
  await expect(brief(page, 10)).toHaveCount(0);
  await expectAfter(page, ['o'], 10);
  await expect(brief(page, 10)).toBeVisible();
  await expectAfter(page, ['H'], 11);
  await expect(step(page, 10)).toHaveCount(0);

  await page.getByRole('button', { name: 'Open step 8', exact: true }).click();
  await expect(step(page, 8)).toContainText('Thought');
  await step(page, 9).getByText('Route 2 sails').click();
  await expect(step(page, 9).getByRole('button', { name: 'In brief' })).toBeVisible();
});

test('a link, a search and E reach steps that are folded away or far off', async ({ page }) => {
  await open(page, `${path}?step=202`);
  await expect(step(page, 202)).toContainText('Ledger L51x');
  await expect(step(page, 202)).toBeInViewport();
  await expectAfter(page, ['e'], 121);
  await expect(page.locator('#outline-119')).toContainText('error');

  const before = await step(page, 121).boundingBox();
  await page.getByRole('textbox', { name: 'Find in the run' }).fill('Ledger L2');
  await expect(page.locator('#outline-114')).toBeAttached();
  await expect(step(page, 121)).toBeInViewport();
  // Eleven steps have come back above it, which would have pushed it down by most of a screen.
  expect(Math.abs((await step(page, 121).boundingBox())!.y - before!.y)).toBeLessThan(100);
  await expectAfter(page, ['Enter'], 6);
});

test('a marked step stays in the list and the outline', async ({ page }) => {
  await annotator.call('POST /projects/{project}/claims', { project: slug });
  await open(page, `/p/${slug}/review`);
  await expectAfter(page, ['J', 'J', 'H', 'k', 'd'], 6);
  await page.getByRole('region', { name: 'Steps', exact: true }).focus();
  await expectAfter(page, ['H'], 7);
  await expect(step(page, 8)).toHaveCount(0);
  await expect(step(page, 6)).toContainText('Decisive');
  await expect(page.locator('#outline-6')).toContainText('Decisive');
});

test('the choice to read step by step keeps the place, and is remembered', async ({ page }) => {
  await open(page, `${path}?step=203`);
  await expectAfter(page, [',', 'j'], 204);
  await expect(toggle(page)).toHaveAttribute('aria-pressed', 'false');
  await page.route('**/*.js*', (route) => route.abort());
  await page.goto(path);
  await expect(step(page, 2)).toContainText('Ledger L1x');
  await page.unrouteAll();
  await open(page, path);
  await toggle(page).click();
  await expect(step(page, 2)).toHaveCount(0);
});
