import { expect, test } from 'vitest';
import { decisive } from '@/test/support/seed';
import { seedReviewedRun, seedTeam } from '@/test/support/team';
import { removeMember } from '../accounts';
import { queueRuns } from '../campaigns';
import { getRunLabels, openRunLabels } from '../labels';
import { claimRun, saveDraft, submitReview } from '../reviews';
import { listAudit } from '.';

/** One run, with one of its two reviews in. */
async function setUp() {
  const team = await seedTeam();
  const { row, project, annotator } = team;
  const target = { project, run: (await seedReviewedRun(row, [])).digest };
  await claimRun(annotator, { project });
  await saveDraft(annotator, { ...target, draft: decisive(3), baseVersion: 0, activeMs: 0 });
  await submitReview(annotator, { ...target, answer: decisive(3) });
  return { ...team, target };
}

const words = ({ items }: { items: { words: string }[] }) => items.map((entry) => entry.words);

test('the log says who saw and changed a run, and leaves out draft saves unless asked', async () => {
  const { lead, annotator, target } = await setUp();
  await getRunLabels(lead, target);
  await openRunLabels(lead, target);
  await getRunLabels(lead, target);

  const log = await listAudit(lead, target);
  expect(log.items.map((entry) => `${entry.person} ${entry.words}`)).toEqual([
    `${lead.name} opened the run and saw its labels`,
    `${lead.name} chose to see the labels of 1 run`,
    `${lead.name} opened the run, with its labels hidden`,
    `${annotator.name} submitted a review`,
    `${annotator.name} took a run to review`,
  ]);
  expect(log.run?.openedBy).toMatchObject([{ name: lead.name }]);
  expect(words(await listAudit(lead, { ...target, routine: true }))).toContain('saved a draft');
});

test('it can be narrowed to a person, even a former member, or an action, and is paged', async () => {
  const { project, lead, annotator } = await setUp();
  await removeMember(lead, { project, user: annotator.id });

  const first = await listAudit(lead, { project, person: annotator.id, limit: 1 });
  const next = await listAudit(lead, {
    project,
    person: annotator.id,
    cursor: first.nextCursor ?? '',
  });
  expect([words(first), words(next)]).toEqual([['submitted a review'], ['took a run to review']]);
  expect(first.people).toContainEqual({ id: annotator.id, name: annotator.name });
  expect((await listAudit(lead, { project, action: 'member.remove' })).items).toMatchObject([
    { detail: expect.stringContaining(annotator.name) },
  ]);
});

test("a bulk action is once in the project's log, and in the log of each run that it changed", async () => {
  const { project, lead, target } = await setUp();
  await queueRuns(lead, { project, filter: {}, reviewers: 3 });
  const action = 'runs.queue';
  expect((await listAudit(lead, { project, action })).items).toMatchObject([{ run: null }]);
  expect((await listAudit(lead, { ...target, action })).items).toMatchObject([
    { detail: 'reviewers: from 2 to 3' },
  ]);
});

test("a lead who may still review a run is told nothing of another's work on it", async () => {
  const { project, blindLead, annotator, target } = await setUp();
  await getRunLabels(blindLead, target);
  for (const scope of [target, { project }]) {
    const log = await listAudit(blindLead, { ...scope, routine: true });
    expect(log).toMatchObject({ blind: true, items: [{ person: blindLead.name }] });
    const narrowed = { ...scope, person: annotator.id, action: 'review.submit' };
    expect((await listAudit(blindLead, narrowed)).items).toEqual([]);
  }
  await claimRun(blindLead, { project });
  await submitReview(blindLead, { ...target, answer: decisive(3) });
  expect((await listAudit(blindLead, { project, action: 'review.submit' })).items).toHaveLength(2);
});
