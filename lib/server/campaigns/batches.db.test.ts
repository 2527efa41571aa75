import { expect, test } from 'vitest';
import { decisive, plainSteps, seedRun } from '@/test/support/seed';
import { seedReviewedRun, seedRuling, seedTeam, storedRun } from '@/test/support/team';
import { db } from '../platform/db';
import { getProject, listAudit } from '../projects';
import { claimRun } from '../reviews';
import { drawBatch, listBatches, previewBatch } from '.';
import { getRunFacets, listRuns } from '../runs';

/** Eight failed retail runs, four failed airline runs and three successful retail runs. */
async function setUp(order = (numbers: number[]) => numbers) {
  const team = await seedTeam();
  for (const n of order([...Array(15).keys()])) {
    await seedRun(team.row, {
      sourceId: `run-${n}`,
      steps: plainSteps(2),
      benchmark: n >= 8 && n < 12 ? 'airline' : 'retail',
      outcome: n < 12 ? 'failed' : 'succeeded',
    });
  }
  const drawn = () =>
    db().run.findMany({
      where: { projectId: team.row.id, batchId: { not: null } },
      select: { sourceId: true, purpose: true, outcome: true, openSlots: true },
      orderBy: { sourceId: 'asc' },
    });
  return { ...team, drawn, design: { project: team.project, name: 'Pilot', size: 6, seed: 7 } };
}

test('a batch is what its preview said, and the same in a project imported in another order', async () => {
  const draw = async (order?: (numbers: number[]) => number[]) => {
    const { lead, project, design, drawn } = await setUp(order);
    const input = { ...design, reviewers: 3, overlap: 0.5, controlShare: 0.34 };
    const preview = await previewBatch(lead, { ...input, stratifyBy: ['benchmark'] });
    await drawBatch(lead, { ...input, stratifyBy: ['benchmark'] });
    expect((await listBatches(lead, { project })).items).toMatchObject([
      { runs: 8, recipe: JSON.parse(JSON.stringify(preview.recipe)) },
    ]);
    return { preview, runs: await drawn() };
  };
  const { preview, runs } = await draw();
  expect(await draw((numbers) => numbers.toReversed())).toEqual({ preview, runs });
  expect(preview.recipe.strata).toEqual([
    { values: ['airline'], population: 4, drawn: 2 },
    { values: ['retail'], population: 8, drawn: 4 },
  ]);
  expect(runs.map(({ openSlots }) => openSlots).sort()).toEqual([1, 1, 1, 1, 3, 3, 3, 3]);
  expect(runs.filter(({ purpose }) => purpose === 'control')).toMatchObject([
    { outcome: 'succeeded' },
    { outcome: 'succeeded' },
  ]);
});

test('controls come from the same benchmark as the sample, and a shortfall is told', async () => {
  const { lead, design } = await setUp();
  const input = { ...design, filter: { benchmark: 'airline' }, controlShare: 0.5 };
  expect(await previewBatch(lead, input)).toMatchObject({
    controlsShort: 2,
    recipe: { controls: 0 },
  });
});

test('a lead who annotates cannot tell the controls from the other runs of a batch', async () => {
  const { project, lead, blindLead, design } = await setUp();
  const input = { ...design, controlShare: 0.5 };
  const { recipe } = await drawBatch(blindLead, { ...input, stratifyBy: ['benchmark'] });
  expect(recipe).toMatchObject({ controls: 3, strata: [] });

  const { items } = await listRuns(blindLead, { project, batch: 'Pilot' });
  expect(items).toMatchObject(Array(9).fill({ outcome: 'hidden', purpose: null }));
  const ids = items.map(({ id }) => id);
  expect(ids, 'not the order of import, where the successes come last').toEqual(ids.toSorted());
  for (const outcome of ['failed', 'succeeded'] as const) {
    expect((await listRuns(blindLead, { project, batch: 'Pilot', outcome })).total).toBe(0);
  }
  expect((await getRunFacets(blindLead, { project })).outcome).toMatchObject([
    { value: 'failed', runs: 6 },
    { value: 'hidden', runs: 9 },
  ]);
  const log = await listAudit(blindLead, { project, routine: true });
  expect(log.items.filter(({ run }) => run)).toEqual([]);
  expect((await listRuns(lead, { project, batch: 'Pilot', outcome: 'succeeded' })).total).toBe(3);
});

test('reviewing only batches empties the queue of unstarted runs and stops imports filling it', async () => {
  const { project, lead, annotator, design } = await setUp();
  const { assignment } = await claimRun(annotator, { project });
  const held = assignment?.view.run.id;
  const { items } = await listRuns(lead, { project, outcome: 'failed' });
  const input = { ...design, size: 2, runs: items.map(({ id }) => id).filter((id) => id !== held) };
  expect(await previewBatch(lead, input)).toMatchObject({ othersQueued: 9, autoQueue: true });

  await drawBatch(lead, { ...input, onlyBatches: true });
  const open = await listRuns(lead, { project, state: 'open' });
  expect(open.total).toBe(3);
  expect(open.items.filter(({ batch }) => !batch)).toMatchObject([{ id: held }]);
  expect((await getProject(lead, { project })).policy.autoQueue).toBe(false);
});

test("a batch's tolerance settles disputes, and no review or ruling is lost", async () => {
  const { row, project, lead } = await seedTeam();
  const [near, ruled] = [await seedReviewedRun(row, [3, 4]), await seedReviewedRun(row, [2, 9])];
  await seedRuling(row, ruled, decisive(9));
  const { reviews, rulings } = await storedRun(ruled);

  await drawBatch(lead, { project, name: 'All', size: 9, seed: 1, reviewers: 1, tolerance: 1 });
  expect(await storedRun(near)).toMatchObject({ state: 'agreed', reviewsIn: 2 });
  expect(await storedRun(ruled)).toMatchObject({ state: 'ruled', reviews, rulings });
});

test('two batches never share a run or a name', async () => {
  const { project, lead, design } = await setUp();
  await Promise.all([drawBatch(lead, design), drawBatch(lead, { ...design, name: 'Second' })]);
  expect((await listBatches(lead, { project })).items).toMatchObject([{ runs: 6 }, { runs: 6 }]);
  await expect(drawBatch(lead, design)).rejects.toThrow('already has a batch named "Pilot"');
  await expect(drawBatch(lead, { ...design, name: 'Third' })).rejects.toThrow(
    'No run that matches',
  );
});
