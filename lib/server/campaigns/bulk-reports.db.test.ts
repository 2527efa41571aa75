import { expect, test } from 'vitest';
import { bulkLines } from '@/lib/core/run-table/bulk-actions';
import { seedMember, seedRun } from '@/test/support/seed';
import { seedReviewedRun, seedTeam, storedRun } from '@/test/support/team';
import { listAudit } from '../projects';
import { dequeueRuns, excludeRuns, queueRuns, spotCheckRuns } from '.';

/** One run in each of four states. */
async function setUp() {
  const team = await seedTeam();
  const runs = [
    await seedRun(team.row),
    await seedRun(team.row, { outcome: 'succeeded' }),
    await seedReviewedRun(team.row, [2, 2]),
    await seedReviewedRun(team.row, [2, 8]),
  ];
  const stored = () => Promise.all(runs.map(storedRun));
  return { ...team, stored, all: { project: team.project, filter: {} } };
}

test.each([
  ['queue', queueRuns, { reviewers: 2 }, 0, 'disputed enough_reviews same_count succeeded'],
  ['queue more', queueRuns, { reviewers: 3 }, 2, 'disputed succeeded'],
  ['dequeue', dequeueRuns, {}, 1, 'finished unqueued'],
  ['spot check', spotCheckRuns, {}, 1, 'disputed unfinished unqueued'],
  ['exclude', excludeRuns, { reason: 'Cut off.' }, 4, ''],
  ['bring back', excludeRuns, { reason: null }, 0, 'not_excluded'],
])(
  '%s: the preview changes nothing, and equals the report',
  async (_, act, more, changed, causes) => {
    const { project, lead, all, stored } = await setUp();
    const before = await stored();
    const preview = await act(lead, { ...all, ...more, preview: true } as never);
    expect(await stored()).toEqual(before);
    expect((await listAudit(lead, { project })).items).toEqual([]);

    expect(await act(lead, { ...all, ...more } as never)).toEqual(preview);
    expect(preview.changed).toBe(changed);
    expect(preview.skipped.map(({ why }) => why).join(' ')).toBe(causes);
    expect(preview.skipped.reduce((sum, { runs }) => sum + runs, 0)).toBe(4 - changed);
  },
);

test('a spot check says when nobody could rule', async () => {
  const { row, lead, all } = await setUp();
  const forecast = () => spotCheckRuns(lead, { ...all, preview: true });
  expect((await forecast()).nobodyToRule).toBe(1);
  await seedMember(row, 'adjudicator');
  expect((await forecast()).nobodyToRule).toBe(0);
});

test('no cause is given for a run that the caller may still review', async () => {
  const { blindLead, all } = await setUp();
  const result = await dequeueRuns(blindLead, { ...all, filter: { state: 'hidden' } });
  expect(result).toMatchObject({ changed: 0, hidden: 2, skipped: [] });
  expect(bulkLines(result, 'taken out', 'after')).toEqual([
    expect.stringMatching(/^You may still review 2 runs/),
  ]);
});
