import { readFile } from 'node:fs/promises';
import { expect, test } from '@playwright/test';
import { replayId } from '@/lib/formats/release/replay-line';
import { withDatabase } from '@/lib/server/platform/database/open-database';
import { jsonLines } from '@/test/support/load-files';
import { outcomeRows } from '@/test/support/reruns';
import { decisive, plainSteps, seedProject, seedReview, seedRun } from '@/test/support/seed';
import { expectAccessible, signInAs, visit } from './support/pages';

const fix = (step: number) => ({ step, part: 0, text: '<b>Asked first.</b>' });

/** Two agreed runs, and a dispute between steps 4 and 6. Every review has a correction. */
function seedCampaign() {
  return withDatabase(async () => {
    const project = await seedProject({}, 'Replay test');
    async function reviewed(sourceId: string, marked: number[]) {
      const run = await seedRun(project, { sourceId, steps: plainSteps(60) });
      for (const [at, step] of marked.entries()) {
        await seedReview(project, run, `Set ${at}`, decisive(step, { correction: fix(step) }));
      }
      return run.digest;
    }
    const [real, lucky] = [await reviewed('real', [4, 4]), await reviewed('lucky', [4, 4])];
    return { project, real, lucky, disputed: await reviewed('disputed', [4, 6]) };
  });
}

test('a lead imports replays, and an adjudicator reads them as evidence', async ({ page }) => {
  const { project, real, lucky, disputed: run } = await seedCampaign();
  await signInAs(page, project, 'lead', 'adjudicator');
  const rows = page.getByRole('table', { name: 'Replays' }).locator('tbody tr');
  const evidence = page.getByRole('region', { name: 'Evidence from replay' });

  await test.step('import', async () => {
    await visit(page, `/p/${project.slug}/releases/replays`);
    await expect(rows).toContainText(['Not tried', 'Not tried']);
    await expect(page.getByLabel('Command to run')).toHaveValue(new RegExp(`${project.slug}$`));
    const arms = (run: string, byLuck: number) => [
      ...outcomeRows({ replay: replayId(run, fix(4)), arm: 'corrected' }, 9, 10),
      ...outcomeRows({ replay: replayId(run, fix(4)), arm: 'control' }, byLuck, 10),
    ];
    const outcomes = jsonLines([
      { run, arm: 'search', step: 61, outcome: 'failed' },
      { run, arm: 'search', step: 4, attempt: 11, outcome: 'error' },
      ...[...arms(real, 1), ...arms(lucky, 8)],
      ...outcomeRows({ run, arm: 'search', step: 4 }, 1, 10),
      ...outcomeRows({ run, arm: 'search', step: 50 }, 10, 10),
      ...[4, 50].flatMap((step) => outcomeRows({ run, arm: 'control', step }, 0, 10)),
      ...outcomeRows({ run: real, arm: 'repair', step: 4, method: 'judge' }, 3, 4),
      ...outcomeRows({ run: real, arm: 'restart' }, 1, 4),
    ]);
    await page
      .getByLabel('File of outcomes')
      .setInputFiles({ name: 'outcomes.jsonl', mimeType: '', buffer: Buffer.from(outcomes) });
    await expect(page.getByText(/88 reruns added.*Left out: 1 row with an error/)).toBeVisible();
    await expect(page.getByLabel('Rejected rows')).toHaveText(/line 1: .*no step 61/);
    await expect(
      page.getByRole('heading', { name: '1 of 2 tested labels confirmed' }),
    ).toBeVisible();
    await expect(page.getByRole('row', { name: /^judge 75\.0%/ })).toBeVisible();
    await expectAccessible(page);
  });

  await test.step('filter and download', async () => {
    await page.getByRole('link', { name: 'Not confirmed · 1' }).click();
    await expect(rows).toHaveText([/^lucky.*9 of 10.*8 of 10\+10\.0 \(-.*Not confirmed$/]);
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('link', { name: 'Download CSV' }).click(),
    ]);
    const [, ...lines] = (await readFile(await download.path(), 'utf8')).trim().split('\r\n');
    expect(lines).toEqual([expect.stringMatching(`^${lucky},lucky,4,9,10,8,10,`)]);
  });

  await test.step('the ruling page', async () => {
    await visit(page, `/p/${project.slug}/adjudicate/rule?run=${run}`);
    await expect(evidence).toContainText('Step 50 is the earliest tried at which a change');
    await expect(evidence).toContainText('Step 4 is the earliest from which any rerun succeeded');
    const step = page.getByLabel('Steps', { exact: true }).getByText('Message 50', { exact: true });
    await expect(step).not.toBeInViewport();
    await evidence.getByRole('listitem').getByRole('button', { name: 'Step 50' }).click();
    await expect(step).toBeInViewport();
    await expectAccessible(page);
  });

  await test.step('a closed run', async () => {
    await visit(page, `/p/${project.slug}/runs/${real}`);
    await expect(evidence.getByRole('listitem')).toHaveText(
      /final correction9 of 10 succeeded, against 1 of 10 unchanged<b>Asked first.<\/b>Confirmed/,
    );
  });
});
