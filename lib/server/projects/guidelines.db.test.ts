import { expect, test } from 'vitest';
import { withClassIds } from '@/lib/core/guidelines/edit-taxonomy';
import { DEFAULT_TAXONOMY, TRAIL_TAXONOMY } from '@/lib/core/labels/taxonomy-presets';
import { decisive, seedReview, seedRun } from '@/test/support/seed';
import { seedRuling, seedTeam, storedRun } from '@/test/support/team';
import { setPrecedent } from '../rulings';
import { confirmGuideline, getGuideline, publishGuideline } from '.';

async function setUp() {
  const { row, project, lead, annotator } = await seedTeam();
  const edit = {
    project,
    baseVersion: 1,
    text: 'New',
    taxonomy: DEFAULT_TAXONOMY,
    note: 'Shorter',
  };
  return { row, project, lead, annotator, edit };
}

test('a member is shown the version that they last read until they confirm the newest', async () => {
  const { project, lead, annotator, edit } = await setUp();
  await confirmGuideline(annotator, { project, version: 1 });
  await publishGuideline(lead, edit);
  await publishGuideline(lead, { ...edit, baseVersion: 2, text: 'Newer' });

  expect(await getGuideline(annotator, { project })).toMatchObject({
    guideline: { version: 3, text: 'Newer' },
    lastRead: { version: 1 },
    confirmed: false,
  });
  await confirmGuideline(annotator, { project, version: 3 });
  await confirmGuideline(annotator, { project, version: 2 });
  expect(await getGuideline(annotator, { project, version: 2 })).toMatchObject({
    guideline: { text: 'New' },
    lastRead: null,
    confirmed: true,
  });
  await expect(confirmGuideline(annotator, { project, version: 4 })).rejects.toThrow(
    'no version 4',
  );
});

test('of two edits from one version, the second is refused', async () => {
  const { lead, edit } = await setUp();
  const results = await Promise.allSettled([
    publishGuideline(lead, edit),
    publishGuideline(lead, { ...edit, text: 'Other' }),
  ]);
  expect(results.filter(({ status }) => status === 'rejected')).toMatchObject([
    { reason: { code: 'conflict' } },
  ]);
});

test('a taxonomy with a repeated name or an unknown mapping is refused', async () => {
  const { lead, edit } = await setUp();
  const publish = (name: string, mapsTo?: string) => {
    const added = { id: '', name, description: '', mapsTo };
    const classes = withClassIds([...DEFAULT_TAXONOMY.classes, added]);
    return publishGuideline(lead, { ...edit, taxonomy: { ...DEFAULT_TAXONOMY, classes } });
  };
  await expect(publish('planning')).rejects.toThrow('Two classes are named');
  await expect(publish('Luck', 'chance')).rejects.toThrow('not a default class');
});

test('a changed mapping settles disputes afresh and leaves the reviews as they were', async () => {
  const { row, lead, annotator, edit } = await setUp();
  const run = await seedRun(row);
  await seedReview(row, run, annotator, decisive(3, { failureClass: 'planning' }));
  await seedReview(
    row,
    run,
    'TRAIL',
    decisive(3, { taxonomy: 'trail', failureClass: 'tool-related' }),
  );
  const before = await storedRun(run);
  expect(before.state).toBe('disputed');

  const classes = TRAIL_TAXONOMY.classes.map((each) => ({ ...each, mapsTo: 'planning' }));
  await publishGuideline(lead, { ...edit, taxonomy: { ...TRAIL_TAXONOMY, classes } });
  expect(await storedRun(run)).toMatchObject({ state: 'agreed', reviews: before.reviews });
});

test('an annotator reads a ruling in the guideline only while it is pinned', async () => {
  const { row, project, lead, annotator } = await setUp();
  const run = await seedRun(row);
  await seedRuling(row, run, decisive(4));
  const precedents = async () => (await getGuideline(annotator, { project })).precedents;
  expect(await precedents()).toEqual([]);
  await setPrecedent(lead, { project, run: run.digest, note: 'Mark the action' });
  expect(await precedents()).toMatchObject([
    { note: 'Mark the action', steps: [4], className: 'Planning', rationale: 'Earliest' },
  ]);
});
