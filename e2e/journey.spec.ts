import { readFile } from 'node:fs/promises';
import { expect, type Browser, type Page } from '@playwright/test';
import { PASSWORD } from '@/test/support/api-client';
import { expectFinalLabels, FIRST, MARKER, SECOND, TASKS, traces } from './support/journey';
import { expectAccessible, expectDistinctKeys, press, ready, visit } from './support/pages';
import { freshInstallTest as test } from './support/server';

async function createAccount(page: Page, link: string, name: string) {
  await visit(page, link);
  await page.getByLabel('Name').fill(name);
  await page.getByLabel('E-mail').fill(`${name}@example.test`);
  await page.getByLabel('Password').fill(PASSWORD);
  await page.getByRole('button', { name: 'Create account' }).click();
  await expect(page.getByRole('link', { name, exact: true })).toBeVisible();
}

async function invite(lead: Page, browser: Browser, name: string, role: string) {
  await visit(lead, '/p/pilot/manage');
  const roles = lead.getByRole('group', { name: 'Roles to offer' });
  await roles.getByLabel('annotator').uncheck();
  await roles.getByLabel(role).check();
  await lead.getByRole('button', { name: 'Create link' }).click();
  const link = await lead.getByLabel('Invitation link').inputValue();
  const page = await (await browser.newContext({ baseURL: new URL(link).origin })).newPage();
  await createAccount(page, link, name);
  return page;
}

/** The task on screen, once it is none of those already dealt with. */
async function nextTask(page: Page, done: string[]) {
  const left = TASKS.filter((task) => !done.includes(task));
  const run = page.getByRole('region', { name: 'Run', exact: true });
  await expect(run).toContainText(new RegExp(left.join('|')));
  await ready(page);
  const text = await run.innerText();
  done.push(left.find((task) => text.includes(task))!);
  return done.at(-1)!;
}

async function reviewAll(page: Page, marks: Record<string, string>, remedy: string) {
  await page.getByRole('button', { name: 'Start reviewing' }).click();
  for (const done: string[] = []; done.length < TASKS.length;) {
    const task = await nextTask(page, done);
    await expect(page.getByText('Last review submitted')).toHaveCount(done.length > 1 ? 1 : 0);
    await press(page, ...marks[task]!, '2', '=', 'w');
    await page.keyboard.type(remedy);
    await press(page, 'Control+Enter');
  }
  await expect(page.getByText('You have reviewed every run that is open to you')).toBeVisible();
}

test('a team goes from first run to a downloaded release', async ({
  page: lead,
  browser,
  server,
}) => {
  test.slow();

  await test.step('the lead sets up and imports', async () => {
    await createAccount(lead, server.setupUrl!, 'lead');
    await lead.getByLabel('Project name').fill('Pilot');
    await lead.getByRole('button', { name: 'Create project' }).click();
    await lead.getByRole('link', { name: 'Import runs' }).click();
    await lead.locator('input[type=file]').first().setInputFiles(traces);
    await lead.getByRole('button', { name: /^Import/ }).click();
    await expect(lead.getByRole('link', { name: 'See the runs' })).toBeVisible();
    expect(
      (await lead.request.get(`/api/v1/links/${server.setupUrl!.split('/').at(-1)}`)).status(),
    ).toBe(404);
  });

  const a = await invite(lead, browser, 'annotator-1', 'annotator');
  const b = await invite(lead, browser, 'annotator-2', 'annotator');
  const judge = await invite(lead, browser, 'adjudicator-1', 'adjudicator');

  await test.step('two annotators review blind', async () => {
    await reviewAll(a, FIRST, MARKER);
    const sentToB: Promise<string>[] = [];
    b.on('response', (response) => sentToB.push(response.text().catch(() => '')));
    await reviewAll(b, SECOND, 'Asked which one.');
    await visit(b, '/p/pilot/reviews');
    await expect(b.getByText('Final', { exact: true })).toHaveCount(3);
    const everything = (await Promise.all(sentToB)).join();
    expect(everything).toContain(TASKS[2]);
    expect(everything).not.toContain(MARKER);
  });

  await test.step('the lead reads the agreement', async () => {
    const { stdout } = await server.cli('agreement', '--project', 'Pilot', '--json');
    expect(JSON.parse(stdout)).toMatchObject({
      pairs: 3,
      awaitingAdjudication: 2,
      step: { exact: { value: 0.5, n: 2 } },
    });
    await visit(lead, '/p/pilot/agreement');
    await expect(lead.getByText(/^50(\.0)?%$/).first()).toBeVisible();
  });

  await test.step('the adjudicator rules on the disagreement and the compound case', async () => {
    await visit(judge, '/p/pilot/adjudicate');
    await expect(judge.getByRole('row', { name: TASKS[1] })).toContainText('Step');
    await expect(judge.getByRole('row', { name: TASKS[2] })).toContainText('Compound');
    await judge.getByRole('link', { name: 'Start ruling' }).click();

    const done = [TASKS[0]!];
    expect(await nextTask(judge, done)).toBe(TASKS[1]);
    const pane = judge.getByRole('complementary', { name: 'Dispute' });
    await expect(pane).toContainText(MARKER);
    await expect(pane).not.toContainText('annotator-');
    await expectAccessible(judge);
    await press(judge, 'a', 'Control+Enter');
    await expect(pane.getByRole('alert')).toHaveText('Give your rationale.');
    await press(judge, 'Home', 'j', 'j', 'j', 'd', 's');
    await judge.keyboard.type('Step 2 was a fair question.');
    await press(judge, 'Control+Enter');

    await nextTask(judge, done);
    await expectDistinctKeys(judge);
    await press(judge, 'Shift+U', 's');
    await judge.keyboard.type('Either step would have failed it.');
    await press(judge, 'Control+Enter');
    await expect(judge.getByText('No more disputes for you')).toBeVisible();
  });

  await test.step('the lead cuts and downloads a release', async () => {
    await visit(lead, '/p/pilot/releases');
    await lead.getByLabel('Name', { exact: true }).fill('v1');
    await lead.getByRole('button', { name: 'Cut release' }).click();
    const downloading = lead.waitForEvent('download', { timeout: 60_000 });
    await lead.getByRole('button', { name: 'Download archive' }).click();
    const download = await downloading;
    const archive = test.info().outputPath(download.suggestedFilename());
    await download.saveAs(archive);
    expect((await readFile(archive)).length).toBeGreaterThan(0);

    await expectFinalLabels(archive);
  });
});
