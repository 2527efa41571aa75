import { expect, test } from 'vitest';
import type { RunFilter } from '@/lib/core/api/run-table';
import { decisive, plainSteps, seedRun } from '@/test/support/seed';
import { seedReviewedRun, seedRuling, seedTeam, storedRun } from '@/test/support/team';
import { dequeueRuns, excludeRuns, queueRuns, spotCheckRuns } from '.';
import { getRunFacets, listRuns } from '../runs';

async function setUp() {
  const team = await seedTeam();
  const { row } = team;
  const runs = {
    fresh: await seedRun(row, { sourceId: 'fresh', benchmark: 'retail', steps: plainSteps(30) }),
    half: await seedReviewedRun(row, [3], { sourceId: 'half', benchmark: 'retail' }),
    agreed: await seedReviewedRun(row, [3, 3], { sourceId: 'agreed', model: 'small' }),
    ruled: await seedReviewedRun(row, [3, 5], { sourceId: 'ruled' }),
    success: await seedRun(row, { sourceId: 'success', outcome: 'succeeded' }),
  };
  await seedRuling(row, runs.ruled, decisive(5, { failureClass: 'grader' }));
  return { ...team, runs };
}

test('each filter keeps the runs with that value, and filters combine', async () => {
  const { project, lead } = await setUp();
  const names = async (filter: RunFilter) =>
    (await listRuns(lead, { project, ...filter })).items.map(({ sourceId }) => sourceId);
  expect(await names({ benchmark: 'retail' })).toEqual(['fresh', 'half']);
  expect(await names({ benchmark: 'retail', length: 'short' })).toEqual(['half']);
  expect(await names({ model: 'small' })).toEqual(['agreed']);
  expect(await names({ outcome: 'succeeded' })).toEqual(['success']);
  expect(await names({ state: 'open', q: '"message 25"' })).toEqual(['fresh']);
  expect(await names({ class: 'grader' })).toEqual(['ruled']);
  expect((await getRunFacets(lead, { project })).class).toEqual([
    { value: 'grader', name: 'Grader', runs: 1 },
    { value: 'planning', name: 'Planning', runs: 1 },
  ]);
});

test('pages follow one another in every order, with no run missed or repeated', async () => {
  const { project, lead } = await setUp();
  const orders = {
    oldest: ['fresh', 'half', 'agreed', 'ruled', 'success'],
    newest: ['success', 'ruled', 'agreed', 'half', 'fresh'],
    longest: ['fresh', 'half', 'agreed', 'ruled', 'success'],
    shortest: ['half', 'agreed', 'ruled', 'success', 'fresh'],
  };
  for (const sort of ['oldest', 'newest', 'longest', 'shortest'] as const) {
    const seen: string[] = [];
    let cursor: string | undefined;
    do {
      const page = await listRuns(lead, { project, sort, limit: 2, cursor });
      expect(page.total).toBe(5);
      seen.push(...page.items.map(({ sourceId }) => sourceId));
      cursor = page.nextCursor ?? undefined;
    } while (cursor);
    expect(seen).toEqual(orders[sort]);
  }
});

test("a lead who annotates is told the same whether or not a run has another's review", async () => {
  const told = async (steps: number[]) => {
    const { row, project, blindLead } = await seedTeam();
    await seedReviewedRun(row, steps, { sourceId: 'same' });
    const filters: RunFilter[] = [{}, { state: 'open' }, { class: 'planning' }, { q: 'checked' }];
    const all = { project, filter: {} };
    return {
      lists: await Promise.all(filters.map((each) => listRuns(blindLead, { project, ...each }))),
      facets: await getRunFacets(blindLead, { project }),
      replies: [
        await spotCheckRuns(blindLead, all),
        await queueRuns(blindLead, { ...all, reviewers: 3 }),
        await dequeueRuns(blindLead, all),
        await excludeRuns(blindLead, { ...all, reason: 'Broken' }),
      ],
    };
  };
  const reviewed = await told([3]);
  expect(reviewed).toEqual(await told([]));
  expect(reviewed.lists.map(({ total }) => total)).toEqual([1, 0, 0, 0]);
  expect(reviewed.lists[0]?.items).toMatchObject([{ state: 'hidden', reviewsIn: null }]);
  expect(reviewed.replies[1]).toMatchObject({ changed: 0, unchanged: 0, hidden: 1, skipped: [] });
});

test('queueing takes successful runs only when asked, and never undoes a ruling', async () => {
  const { project, lead, runs } = await setUp();
  const all = { project, filter: {}, reviewers: 3 };
  expect(await queueRuns(lead, all)).toMatchObject({ changed: 3, unchanged: 2, hidden: 0 });
  expect(await storedRun(runs.agreed)).toMatchObject({ state: 'open', openSlots: 1 });
  expect(await storedRun(runs.ruled)).toMatchObject({ state: 'ruled', reviewsWanted: 2 });
  expect(await storedRun(runs.success)).toMatchObject({ state: 'unqueued' });
  await queueRuns(lead, { ...all, includeSucceeded: true });
  expect(await storedRun(runs.success)).toMatchObject({ state: 'open', openSlots: 3 });
});

test('taking runs out of the queue keeps their reviews and every final label', async () => {
  const { project, lead, runs } = await setUp();
  expect(await dequeueRuns(lead, { project, filter: {} })).toMatchObject({ changed: 2 });
  expect(await storedRun(runs.half)).toMatchObject({
    state: 'unqueued',
    openSlots: 0,
    reviewsIn: 1,
  });
  expect(await storedRun(runs.agreed)).toMatchObject({ state: 'agreed' });
});

test('excluded runs keep their first reason, and come back as they were', async () => {
  const { project, lead, runs } = await setUp();
  await excludeRuns(lead, { project, runs: [runs.agreed.digest], reason: 'Duplicate' });
  expect(await excludeRuns(lead, { project, filter: {}, reason: 'Old' })).toMatchObject({
    changed: 4,
  });
  expect(await storedRun(runs.agreed)).toMatchObject({ exclusionReason: 'Duplicate' });
  await excludeRuns(lead, { project, filter: { state: 'excluded' }, reason: null });
  expect(await storedRun(runs.agreed)).toMatchObject({ state: 'agreed' });
});

test('a spot check takes agreed runs only', async () => {
  const { project, lead, runs } = await setUp();
  expect(await spotCheckRuns(lead, { project, filter: {} })).toMatchObject({ changed: 1 });
  expect(await storedRun(runs.agreed)).toMatchObject({ disputeReasons: ['spot_check'] });
});

test('a bulk action with no scope, an empty selection or a misspelt filter changes nothing', async () => {
  const { project, lead, runs } = await setUp();
  await expect(dequeueRuns(lead, { project })).rejects.toThrow('Give `runs`');
  const filter = { benchmrak: 'other' } as RunFilter;
  await expect(dequeueRuns(lead, { project, filter })).rejects.toThrow('benchmrak');
  await dequeueRuns(lead, { project, runs: [] });
  expect(await storedRun(runs.fresh)).toMatchObject({ state: 'open' });
});
