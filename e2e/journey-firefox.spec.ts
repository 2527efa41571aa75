import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from '@playwright/test';
import type { Browser, Page } from 'puppeteer-core';
import { PASSWORD } from '@/test/support/api-client';
import { firefoxPath, launchFirefox } from '@/test/support/firefox';
import { click, expectText, field, press, ready, textOf, visit } from './support/firefox-pages';
import { expectFinalLabels, FIRST, MARKER, SECOND, TASKS, traces } from './support/journey';
import { freshInstallTest } from './support/server';

const RUN = '[aria-label=Run]';
const DISPUTE = '[aria-label=Dispute]';

const test = freshInstallTest.extend<{ firefox: Browser }>({
  firefox: async ({ browserName: _browserName }, provide, info) => {
    mkdirSync(info.outputPath('downloads'), { recursive: true });
    const firefox = await launchFirefox(info.outputPath('downloads'));
    await provide(firefox);
    if (info.status !== 'passed') {
      for (const [at, page] of (await firefox.pages()).entries()) {
        await page.screenshot({ path: `${info.outputPath(`page-${at}`)}.png` }).catch(() => {});
      }
    }
    await firefox.close();
  },
});

test.skip(!firefoxPath(), 'No Firefox was found. Install it, or set FIREFOX_PATH.');

async function nextTask(page: Page, done: string[]) {
  const left = TASKS.filter((task) => !done.includes(task));
  await expectText(page, new RegExp(left.join('|')), RUN);
  await ready(page);
  const text = await textOf(page, RUN);
  done.push(left.find((task) => text.includes(task))!);
  return done.at(-1)!;
}

async function reviewAll(page: Page, marks: Record<string, string>, remedy: string) {
  await click(page, 'Start reviewing');
  for (const done: string[] = []; done.length < TASKS.length;) {
    await press(page, ...marks[await nextTask(page, done)]!, '2', '=', 'w');
    await page.keyboard.type(remedy);
    await press(page, 'Control+Enter');
  }
  await expectText(page, 'You have reviewed every run that is open to you');
  await page.close();
}

test('in Firefox, a team goes from first run to a downloaded release', async ({
  firefox,
  server,
}) => {
  test.setTimeout(600_000);
  const project = `${server.url}/p/pilot`;
  const errors: string[] = [];

  async function createAccount(link: string, name: string) {
    const page = await (await firefox.createBrowserContext()).newPage();
    page.on('pageerror', (error) => errors.push(`${page.url()}: ${error}`));
    await visit(page, link);
    await field(page, 'Name').fill(name);
    await field(page, 'E-mail').fill(`${name}@example.test`);
    await field(page, 'Password').fill(PASSWORD);
    await click(page, 'Create account');
    await expectText(page, name, 'header');
    await ready(page);
    return page;
  }

  const lead = await createAccount(server.setupUrl!, 'lead');

  async function invite(name: string, role: 'annotator' | 'adjudicator') {
    await visit(lead, `${project}/manage`);
    const [annotator, adjudicator] = await lead.$$('[aria-label="Roles to offer"] input');
    for (const box of role === 'annotator' ? [] : [annotator, adjudicator]) await box!.click();
    await click(lead, 'Create link');
    const link = await field(lead, 'Invitation link')
      .map((input) => (input as HTMLInputElement).value)
      .wait();
    return createAccount(link, name);
  }

  await test.step('the lead sets up and imports', async () => {
    await field(lead, 'Project name').fill('Pilot');
    await click(lead, 'Create project');
    await click(lead, 'Import runs', 'a');
    const files = traces.map(({ name, buffer }) => {
      writeFileSync(test.info().outputPath(name), buffer);
      return test.info().outputPath(name);
    });
    const input = await lead.waitForSelector('input[type=file]');
    await ready(lead);
    await input!.uploadFile(...files);
    await click(lead, 'Import');
    await expectText(lead, 'See the runs');
  });

  await test.step('two annotators review blind', async () => {
    await reviewAll(await invite('annotator-1', 'annotator'), FIRST, MARKER);
    await reviewAll(await invite('annotator-2', 'annotator'), SECOND, 'Asked which one.');
  });

  await test.step('the lead reads the agreement', async () => {
    await visit(lead, `${project}/agreement`);
    await expectText(lead, /^50(\.0)?%/m);
  });

  await test.step('the adjudicator rules on the disagreement and the compound case', async () => {
    const judge = await invite('adjudicator-1', 'adjudicator');
    await visit(judge, `${project}/adjudicate`);
    await click(judge, 'Start ruling', 'a');
    const done = [TASKS[0]!];
    expect(await nextTask(judge, done)).toBe(TASKS[1]);
    await expectText(judge, MARKER, DISPUTE);
    await press(judge, 'a', 'Control+Enter');
    await expectText(judge, 'Give your rationale.', DISPUTE);
    await press(judge, 'Home', 'j', 'j', 'j', 'd', 's');
    await judge.keyboard.type('Step 2 was a fair question.');
    await press(judge, 'Control+Enter');

    await nextTask(judge, done);
    await press(judge, 'Shift+U', 's');
    await judge.keyboard.type('Either step would have failed it.');
    await press(judge, 'Control+Enter');
    await expectText(judge, 'No more disputes for you');
  });

  await test.step('the lead cuts and downloads a release', async () => {
    await visit(lead, `${project}/releases`);
    await field(lead, 'Name').fill('v1');
    await click(lead, 'Cut release');
    await expectText(lead, 'Download archive');
    await click(lead, 'Download archive');
    const folder = test.info().outputPath('downloads');
    // Firefox writes to a second file, and gives it the real name when it is whole.
    await expect.poll(() => readdirSync(folder)).toEqual([expect.stringMatching(/\.zip$/)]);
    await expect(() => expectFinalLabels(path.join(folder, readdirSync(folder)[0]!))).toPass({
      timeout: 30_000,
    });
  });

  expect(errors).toEqual([]);
});
