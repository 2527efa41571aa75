import AxeBuilder from '@axe-core/playwright';
import { expect, test, type Locator, type Page } from '@playwright/test';
import type { Part } from '@/lib/core/trace/step';
import { hashPassword } from '@/lib/server/platform/auth/credentials';
import { putBlob } from '@/lib/server/platform/blobs';
import { withDatabase } from '@/lib/server/platform/database/open-database';
import { db } from '@/lib/server/platform/db';
import { PASSWORD, signIn, type ApiClient } from '@/test/support/api-client';
import { shareSession } from '@/test/support/browser-session';
import { seedMember, seedProject, seedRun } from '@/test/support/seed';
import { acts, call, hugeOutput, longSteps, numbered, returns, says } from '@/test/support/steps';
import { expectAccessible } from './support/pages';

const PIXEL = Buffer.from('R0lGODlhAQABAIAAAAAAAP///ywAAAAAAQABAAACAUwAOw==', 'base64');
const ORDERS = JSON.stringify({ note: '😀 say "hi"\nthen wait', orders: ['W100', 'W200'] });
const PATCH =
  '*** Begin Patch\n*** Update File: tax.py\n@@\n-rate = 0\n+rate = "0.25"\n*** End Patch';
const REPLY =
  '😀 I **cancelled order** `W200`.\n\n<b>bold</b> ![map](/never-asked.png) [site](/never-asked)';

const opening = [
  says('user', 'Cancel my first order.'),
  acts(call('list_orders', {})),
  returns('list_orders', ORDERS),
];
const failure = (screenshot: Part) =>
  numbered(
    ...opening,
    acts(call('cancel', { id: 'W200' })),
    returns('cancel', '\u001b[31mTimed out\u001b[0m after 30 s', { isError: true }),
    acts(call('cancel', { id: 'W200' })),
    { ...says('helper', 'Looking at the page.'), parent: 6 },
    { ...acts(screenshot), parent: 6 },
    acts(call('edit', { old_str: 'open = 1\n', new_str: 'open = 0\n' }), screenshot),
    says('assistant', REPLY),
  );

let annotator: ApiClient;
let slug = '';
const paths = { short: '', long: '', huge: '', patch: '' };

test.beforeAll(() =>
  withDatabase(async () => {
    const project = await seedProject({ findings: true, autoQueue: false }, 'Reading');
    slug = project.slug;
    const { id } = await seedMember(project, 'annotator');
    const { email } = await db().user.update({
      where: { id },
      data: { passwordHash: await hashPassword(PASSWORD) },
    });
    annotator = await signIn(process.env.E2E_BASE_URL!, email);
    const blob = await putBlob(PIXEL);
    await db().image.create({ data: { projectId: project.id, mediaType: 'image/gif', ...blob } });
    const taskId = 'shop/1';
    await seedRun(project, {
      taskId,
      outcome: 'succeeded',
      steps: numbered(...opening, acts(call('cancel', { id: 'W100' }))),
    });
    const runs = {
      short: {
        taskId,
        reference: 'W100 is cancelled',
        steps: failure({ type: 'image', digest: blob.digest }),
      },
      patch: { steps: numbered(acts(call('apply_patch', { input: PATCH }))) },
      long: { steps: longSteps(2000) },
      huge: {
        steps: numbered(
          says('user', 'Copy it.'),
          returns('bash', hugeOutput(5e6, '😀 disk is full')),
        ),
      },
    };
    await seedRun(
      { ...project, policy: { ...project.policy, autoQueue: true } },
      { steps: runs.short.steps },
    );
    for (const name of ['short', 'long', 'huge', 'patch'] as const) {
      paths[name] = `/p/${project.slug}/runs/${(await seedRun(project, runs[name])).digest}`;
    }
  }),
);
test.beforeEach(({ context }) => shareSession(context, annotator));

const step = (page: Page, number: number) => page.locator(`[data-step="${number}"]`);

async function open(page: Page, path: string) {
  await page.goto(path);
  await expect(page.getByRole('button', { name: 'Loops' })).toHaveText(/\d/);
}

async function press(page: Page, ...keys: string[]) {
  for (const key of keys) await page.keyboard.press(key.replace(/^[A-Z]$/, 'Shift+$&'));
}

async function expectCurrent(page: Page, number: number) {
  await expect(step(page, number)).toHaveAttribute('aria-current', 'step');
  await expect(step(page, number).locator('[data-part]').first()).toBeInViewport();
}

/** Selects from the start of one text on screen to the end of another. */
function select(within: Locator, from: string, to = from) {
  return within.evaluate(
    (root, [first, last]) => {
      const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
      const nodes: Text[] = [];
      while (walker.nextNode()) nodes.push(walker.currentNode as Text);
      const [start, end] = [first, last].map((text) =>
        nodes.find(({ data }) => data.includes(text))!,
      );
      getSelection()!.setBaseAndExtent(
        start!,
        start!.data.indexOf(first),
        end!,
        end!.data.indexOf(last) + last.length,
      );
    },
    [from, to] as const,
  );
}

/** The text of the hit in focus, if it is on screen. */
function focusedText(page: Page) {
  return page.evaluate(() =>
    [...(CSS.highlights.get('step-focus') ?? [])]
      .filter((range) => {
        const { top, left } = (range as Range).getBoundingClientRect();
        return document.elementFromPoint(left + 1, top + 4)?.closest('[data-part]');
      })
      .join(''),
  );
}

async function find(page: Page, query: string) {
  await page.getByRole('textbox', { name: 'Find in the run' }).fill(query);
  await press(page, 'Enter');
}

test('a link to a step is readable before any script has run', async ({ page }) => {
  await page.route('**/*.js*', (route) => route.abort());
  await page.goto(`${paths.long}?step=1502`);
  await expect(
    step(page, 1502).getByRole('heading', { name: 'Checking INV-10375' }),
  ).toBeInViewport();
  await expect(page.getByRole('option', { selected: true, name: /1502/ })).toBeInViewport();
});

test('keys reach any step of a long run, which stays a small page', async ({ page }) => {
  await open(page, `${paths.long}?step=1502`);
  await expectCurrent(page, 1502);
  await press(page, 'k', 'k');
  await expectCurrent(page, 1500);
  await press(page, 'End');
  await expectCurrent(page, 2000);
  await press(page, 'e');
  await expectCurrent(page, 101);
  await press(page, 'g');
  await page.getByPlaceholder('step number').fill('777');
  await press(page, 'Enter');
  await expectCurrent(page, 777);
  expect(await page.locator('*').count()).toBeLessThan(2500);
  await expect(page).toHaveURL(/\?step=777$/);
});

test('the current step follows scrolling, so a key never acts on one out of sight', async ({
  page,
}) => {
  await open(page, paths.long);
  await step(page, 1).hover();
  await page.mouse.wheel(0, 5000);
  await expect(step(page, 1)).toHaveCount(0);
  await expect(page.locator('[data-step][aria-current]')).toBeInViewport();
});

test('find reaches folded text in a step that was not loaded, through a filter', async ({
  page,
}) => {
  await open(page, paths.long);
  await page.getByRole('button', { name: 'Errors', exact: true }).click();
  await expect(page.getByText('19 of 2,000 steps')).toBeVisible();
  await find(page, 'INV-10400/12');
  await expect.poll(() => focusedText(page)).toBe('INV-10400/12');
  await expect(step(page, 1605)).toHaveAttribute('aria-current', 'step');
});

test('find turns to the right page of a 5 MB step', async ({ page }) => {
  await open(page, paths.huge);
  await find(page, 'disk is full');
  await expect.poll(() => focusedText(page)).toBe('disk is full');
  await expect(page.getByText('Page 167 of 167').first()).toBeAttached();
  await page.getByRole('button', { name: 'First page' }).last().click();
  await expect(step(page, 2)).toContainText('line 0 copied');
});

test('hits are painted on the right characters of JSON, terminal output, a diff and Markdown', async ({
  page,
}) => {
  await open(page, paths.short);
  for (const shown of ['"hi"', 'then wait', 'after 30', 'open = 0', 'cancelled order']) {
    await find(page, shown);
    await expect.poll(() => focusedText(page)).toBe(shown);
  }
});

test('a selected value is traced to the tool that produced it', async ({ page }) => {
  await open(page, `${paths.short}?step=10`);
  await select(step(page, 10), 'W200');
  await expect(page.getByRole('button', { name: 'Where did this come from?' })).toBeVisible();
  await press(page, 'v');
  const panel = page.getByRole('region', { name: 'Where did this come from?' });
  await expect(panel).toContainText(
    'W200 first appears at step 3, returned by a tool (list_orders). It recurs in 3 later steps.',
  );
});

test('a double click on a JSON value selects that value alone', async ({ page }) => {
  await open(page, `${paths.short}?step=4`);
  await step(page, 4).getByText('W200').dblclick();
  await page.getByRole('button', { name: 'Where did this come from?' }).click();
  await expect(page.getByText('W200 first appears at step 3')).toBeVisible();
});

test('a quote from rendered JSON or Markdown is stored as code points of the source', async ({
  page,
}) => {
  await annotator.call('POST /projects/{project}/claims', { project: slug });
  await open(page, `/p/${slug}/review`);
  const quote = async (number: number, from: string, to: string) => {
    await page.getByRole('option', { name: new RegExp(`^${number}\\D`) }).click();
    await select(step(page, number), from, to);
    await page.getByRole('button', { name: 'Quote as evidence' }).click();
  };
  await quote(3, '"hi"', 'then');
  const saved = page.waitForRequest((request) => request.postData()?.includes('order**') ?? false);
  await quote(10, 'order', 'W200');

  const { findings } = (await saved).postDataJSON().draft;
  expect(findings).toMatchObject([
    { step: 3, evidence: [{ part: 0, start: 15, end: 27, quote: String.raw`\"hi\"\nthen` }] },
    { step: 10, evidence: [{ part: 0, start: 16, end: 29, quote: 'order** `W200' }] },
  ]);
});

test("a run's HTML, links and images stay text", async ({ page }) => {
  const asked: string[] = [];
  page.on('request', (request) => asked.push(request.url()));
  await open(page, `${paths.short}?step=10`);
  const text = step(page, 10).locator('[data-part]');
  await expect(text).toContainText('<b>bold</b>');
  await expect(text.locator('a, img, b')).toHaveCount(0);
  expect(asked.filter((url) => url.includes('never-asked'))).toEqual([]);
  await press(page, 'r');
  await expect(text).toHaveText(REPLY);
});

test('loops, sub-agents, screenshots, the task and a success are each one key away', async ({
  page,
}) => {
  await open(page, `${paths.short}?step=6`);
  await press(page, 'l');
  await expect(page.getByRole('region', { name: 'Loops' })).toContainText(
    /×2.*cancel\(W200\).*identical/,
  );
  await press(page, 't');
  await expect(page.getByRole('region', { name: 'Task and answer' })).toContainText(
    'W100 is cancelled',
  );
  await press(page, 'Escape', 'h');
  await expect(step(page, 7)).toHaveCount(0);

  await press(page, 'z');
  await expect(page.getByRole('dialog').getByAltText('Screenshot at step 8')).toHaveJSProperty(
    'naturalWidth',
    1,
  );
  await press(page, 'j', 'Escape');
  await expect(step(page, 9)).toContainText('Before, at step 8');

  await expect(page.getByRole('button', { name: 'Compare with a success' })).toHaveText(/1/);
  await press(page, 'p');
  await expect(page.getByRole('button', { name: /They part here/ })).toHaveText(
    /cancel\(W200\).*cancel\(W100\)/,
  );
  await page.getByRole('button', { name: 'Go to step 4' }).click();
  await expectCurrent(page, 4);
});

test('skimming shows one line a step, and leaves at the step chosen', async ({ page }) => {
  await open(page, `${paths.long}?step=900`);
  const rows = page.getByRole('listbox', { name: 'Steps in brief' }).getByRole('option');
  const usual = await rows.count();
  await press(page, '.');
  await expect(step(page, 900)).toBeHidden();
  await expect.poll(() => rows.count()).toBeGreaterThan(1.3 * usual);
  await expect(page.locator('#outline-900')).toBeInViewport();
  await expectAccessible(page);

  await press(page, 'j', 'ArrowDown', 'Enter');
  await expectCurrent(page, 902);
  await expect(page.locator('#outline-902')).toBeInViewport();
  await press(page, '.');
  await page.locator('#outline-907').click();
  await expectCurrent(page, 907);
});

test("a patch in a call's arguments is a diff, in which a match can be selected", async ({
  page,
}) => {
  await open(page, paths.patch);
  await expect(step(page, 1).locator('[data-line=added]')).toHaveText('+rate = "0.25"');
  await find(page, '"0.25"');
  await expect.poll(() => focusedText(page)).toBe('"0.25"');
  await press(page, 'Escape', 'V');
  expect(await page.evaluate(() => String(getSelection()))).toBe('"0.25"');
});

test('steps that failed to load come back when asked for again', async ({ page }) => {
  await open(page, paths.long);
  await page.route('**/steps?*', (route) => route.abort());
  await press(page, 'End');
  await expect(page.getByText('Part of this run did not load.')).toBeVisible();
  await page.unrouteAll();
  await page.getByRole('button', { name: 'Try again' }).click();
  await expectCurrent(page, 2000);
});

for (const colorScheme of ['light', 'dark'] as const) {
  test(`the reader and its panels have no serious accessibility fault in ${colorScheme}`, async ({
    page,
  }) => {
    test.slow();
    await page.emulateMedia({ colorScheme });
    await open(page, `${paths.short}?step=3`);
    for (const key of ['t', 'l', 'i', 'p', 'z', '?', 'g']) {
      await press(page, key);
      await expect(
        page
          .getByRole('dialog')
          .or(page.getByRole('button', { name: 'Close' }))
          .first(),
      ).toBeVisible();
      // The panes behind are the same each time, so only the first look takes in the whole page.
      const axe = new AxeBuilder({ page }).setLegacyMode();
      if (key !== 't') axe.include('[role=dialog], section:has(> div > h2)');
      const { violations } = await axe.analyze();
      const serious = violations.filter(
        ({ impact }) => impact === 'serious' || impact === 'critical',
      );
      expect
        .soft(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${key} ${id}: ${html}`)))
        .toEqual([]);
      await press(page, 'Escape');
    }
  });
}
