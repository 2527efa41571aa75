import { expect, type Page } from '@playwright/test';
import type { Policy } from '@/lib/core/protocol/policy';
import type { Step } from '@/lib/core/trace/step';
import { withDatabase } from '@/lib/server/platform/database/open-database';
import { db } from '@/lib/server/platform/db';
import { decisive, seedProject, seedReview, seedRun } from '@/test/support/seed';
import { press, ready, signInAs, visit } from './pages';

const imported = (name: string, step: number) =>
  decisive(step, {
    reason: `${name} explains`,
    shouldHave: `${name} advises`,
    processQuality: 2,
    correction: { step, part: 0, text: `${name} rewrites` },
    subgoals: [{ name: `${name} aims`, from: 1, to: step, met: false }],
    findings: [{ step, description: `${name} finds`, actor: `${name} blames`, severity: 'minor' }],
  });

/** Opens the form on a new project's only run. A dispute is between two imported reviews. */
export async function openForm(
  page: Page,
  as: 'review' | 'ruling',
  policy: Partial<Policy> = {},
  steps?: Step[],
) {
  const { project, run } = await withDatabase(async () => {
    const project = await seedProject(policy, 'Form');
    const run = await seedRun(project, { steps });
    if (as === 'ruling') {
      await seedReview(project, run, 'First', imported('First', 2));
      await seedReview(project, run, 'Second', imported('Second', 4));
    }
    return { project, run };
  });
  await signInAs(page, project, as === 'review' ? 'annotator' : 'adjudicator');
  await visit(page, `/p/${project.slug}/${as === 'review' ? 'review' : 'adjudicate/rule'}`);
  if (as === 'review') await page.getByRole('button', { name: 'Start' }).click();
  const form = page.getByRole('complementary').locator('[data-answer]');
  await expect(form.getByRole('radiogroup', { name: 'Verdict' })).toBeVisible();
  await ready(page);

  /** Submits, and gives the answer as the database holds it. */
  async function submit() {
    if (as === 'ruling') await page.getByLabel('Rationale').fill('Because.');
    await press(page, 'Control+Enter');
    const done = page.getByText(/Nothing to review|No more disputes for you/);
    const keep = page.getByRole('dialog').getByRole('button', { name: /^Submit step/ });
    await expect(done.or(keep)).toBeVisible();
    if (await keep.isVisible()) await keep.click();
    await expect(done).toBeVisible();
    const query = { where: { runId: run.id } };
    const { answer } = await withDatabase<{ answer: unknown }>(() =>
      as === 'review' ? db().review.findFirstOrThrow(query) : db().ruling.findFirstOrThrow(query),
    );
    return answer as Record<string, unknown>;
  }
  return { project, run, form, submit };
}
