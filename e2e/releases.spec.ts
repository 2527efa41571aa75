import { readFile } from 'node:fs/promises';
import { expect, test, type Locator, type Page } from '@playwright/test';
import { withDatabase } from '@/lib/server/platform/database/open-database';
import { decisive, plainSteps, seedProject, seedReview, seedRun } from '@/test/support/seed';
import { expectAccessible, signInAs } from './support/pages';
import { cli } from './support/server';

const ADDRESS = 'customer_4821@example.org';
const PASSWORD = 'made-up-9';

/** One agreed run with a correction and an e-mail address, one disputed, one not reviewed. */
function seedCampaign() {
  return withDatabase(async () => {
    const project = await seedProject({}, 'Release test');
    const steps = plainSteps(6);
    steps[0]!.parts = [{ type: 'text', text: `Write to ${ADDRESS}. Use password="${PASSWORD}".` }];
    const [agreed, disputed] = [await seedRun(project, { steps }), await seedRun(project)];
    await seedRun(project);
    for (const [index, source] of ['One', 'Two'].entries()) {
      const correction = { step: 4, part: 0, text: 'Asked first.' };
      await seedReview(project, agreed, source, decisive(4, { correction }));
      await seedReview(project, disputed, source, decisive(2 + index));
    }
    return project;
  });
}

async function downloaded(page: Page, control: Locator): Promise<string> {
  const [download] = await Promise.all([page.waitForEvent('download'), control.click()]);
  return download.path();
}

test('a lead redacts, cuts, downloads and compares releases, and records replays', async ({
  page,
}) => {
  test.slow();
  const project = await seedCampaign();
  const { slug } = project;
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  const tab = (name: string) =>
    page.getByRole('navigation', { name: 'Pages of Publish' }).getByRole('link', { name });
  async function cut(name: string) {
    await page.getByLabel('Name', { exact: true }).fill(name);
    await button('Cut release').click();
    await expect(button('Download archive')).toBeVisible({ timeout: 60_000 });
  }

  await signInAs(page, project, 'lead');
  await page.goto(`/p/${slug}/releases`, { waitUntil: 'networkidle' });

  await test.step('redact and cut', async () => {
    await expect(page.getByText(/Leaving out 1 disputed run.*easier runs/)).toBeVisible();
    await page.getByLabel('Name', { exact: true }).fill('v1');
    await button('Cut release').click();
    await expect(page.getByText('1 password or secret that no mask')).toBeVisible({
      timeout: 60_000,
    });
    await expectAccessible(page);
    await button('Choose what to mask').click();
    await page.getByLabel(ADDRESS).check();
    await expectAccessible(page);
    await cut('v1');
    await expect(page.getByText('Awaiting adjudication')).toBeVisible();
    await expectAccessible(page);
  });

  await test.step('download, and import elsewhere', async () => {
    const runs = await readFile(await downloaded(page, button('Download runs.jsonl')), 'utf8');
    expect(runs).toContain(`Write to ${'█'.repeat(ADDRESS.length)}.`);
    expect(runs).not.toContain(PASSWORD);
    const archive = await downloaded(page, button('Download archive'));
    expect((await cli('verify', archive)).stdout).toContain('Release v1 is intact');
    expect((await cli('compare', archive, archive)).stdout).toContain('byte for byte');
    const { stdout } = await cli('import', archive, '--project', `${slug}-copy`, '--json');
    expect(JSON.parse(stdout)).toMatchObject({ added: 1, labels: 1, rejected: [] });
    await page.getByRole('link', { name: 'All releases' }).click();
  });

  await test.step('withhold a source, and compare', async () => {
    await tab('Sources and licences').click();
    await button('Edit Tests').click();
    await page.getByRole('checkbox', { name: 'May be reshared' }).uncheck();
    await button('Save').click();
    await expect(page.getByRole('cell', { name: 'No', exact: true })).toBeVisible();
    await tab('Releases').click();
    await page.getByLabel('Creator').fill('Shop lab');
    await cut('v2');
    const croissant = await downloaded(page, button('Download croissant.json'));
    expect(JSON.parse(await readFile(croissant, 'utf8')).creator.name).toBe('Shop lab');
    await expect(page.getByText('The traces of 1 run are withheld')).toBeVisible();
    await page.getByRole('link', { name: 'All releases' }).click();
    await tab('Compare').click();
    await button('Compare').click();
    await expect(page.getByText('0 runs added, 0 removed, 1 changed')).toBeVisible();
    await expect(
      page.getByRole('row', { name: 'Correction Step 4: Asked first. None' }),
    ).toBeVisible();
  });

  await test.step('replay', async () => {
    await tab('Replays').click();
    const exported = await downloaded(page, page.getByRole('link', { name: 'Export 1 run' }));
    const line = await readFile(exported, 'utf8');
    expect(line).not.toContain(ADDRESS);
    const { replay } = JSON.parse(line.split('\n')[0]!);
    const buffer = Buffer.from(`replay,outcome\n${replay},succeeded\n`);
    await page
      .getByLabel('File of outcomes')
      .setInputFiles({ name: 'outcomes.csv', mimeType: 'text/csv', buffer });
    await expect(page.getByRole('row', { name: /1 of 1 No control yet/ })).toBeVisible();
    await expectAccessible(page);
  });

  await test.step('remove a mask, and withdraw a release', async () => {
    await tab('Releases').click();
    await expect(page.getByText('All passwords or secrets')).toBeVisible();
    await button(`Remove mask: One e-mail address: ${ADDRESS}`).click();
    await button('Remove mask').click();
    await expect(page.getByText(ADDRESS)).toHaveCount(0);
    await page.getByRole('link', { name: 'v1', exact: true }).click();
    await button('Withdraw').click();
    await page.getByLabel('Reason').fill('It names a customer.');
    await button('Withdraw release').click();
    await expect(page.getByText(/Withdrawn.*It names a customer/)).toBeVisible();
    await expect(page.getByRole('button', { name: /Download/ })).toHaveCount(0);
    await expectAccessible(page);
  });
});
